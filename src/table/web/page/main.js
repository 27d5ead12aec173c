// Starts the live page.

import { setUpSound } from "../../drawing/sound.js";
import { inTab, onDevice } from "../../drawing/storage.js";
import { setUpChat } from "./chat.js";
import { setUpCoach } from "./coach.js";
import { connect, setUpConnection } from "./connection.js";
import { setUpGame } from "./game.js";
import { setUpHand } from "./hand.js";
import { setUpHome, showHome } from "./home.js";
import { setUpInvitation } from "./invitation.js";
import { setUpRecords } from "./records.js";
import { setUpRoom } from "./room.js";
import { dropHash, fromHash, language, loadInLanguage, setUpScreen, wantedLanguage } from "./screen.js";
import { isOffline } from "./state.js";
import { setUpVisit } from "./visit.js";

/** Modules hear of a message in this order, so the game has taken it in before a visit or an invitation acts on it. */
function setUp() {
  setUpScreen();
  setUpSound(true);
  setUpConnection();
  setUpHand();
  setUpGame();
  setUpCoach();
  setUpChat();
  setUpRecords();
  setUpHome();
  setUpRoom();
  setUpVisit();
  setUpInvitation();
}

function joinOfflineGame() {
  const key = fromHash("key");
  if (key !== null) onDevice.set("key", key);
  dropHash();
  connect({ name: "" });
}

function joinServer() {
  const account = onDevice.get("account");
  if (!inTab.get("playing") || !account) showHome();
  if (account) connect({ name: account.name });
}

if (wantedLanguage() === language) {
  setUp();
  if (isOffline) joinOfflineGame();
  else joinServer();
} else {
  loadInLanguage(wantedLanguage());
}
