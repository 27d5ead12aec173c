// Starts the live page.

import { setUpDialogs } from "../../drawing/dialogs.js";
import { setUpGuide } from "../../drawing/guide.js";
import { setUpSound } from "../../drawing/sound.js";
import { inTab, onDevice } from "../../drawing/storage.js";
import { setUpChat } from "./chat.js";
import { setUpCoach } from "./coach.js";
import { connect, setUpConnection } from "./connection.js";
import { setUpGame } from "./game.js";
import { setUpHand } from "./hand.js";
import { setUpHome, showHome } from "./home.js";
import { setUpInvitation } from "./invitation.js";
import { restoreFromCookie } from "./names.js";
import { setUpRecords } from "./records.js";
import { setUpRoom } from "./room.js";
import { dropHash, fromHash, language, loadInLanguage, setUpScreen, wantedLanguage } from "./screen.js";
import { setUpSheet } from "./sheet.js";
import { isOffline } from "./state.js";
import { setUpTips } from "./tips.js";
import { setUpVisit } from "./visit.js";

/** Modules hear of a message in this order, so the game has taken it in before a visit or an invitation acts on it. */
function setUp() {
  setUpScreen();
  setUpDialogs();
  setUpGuide();
  setUpSound(true);
  setUpConnection();
  setUpHand();
  setUpTips();
  setUpSheet();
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

async function joinServer() {
  await restoreFromCookie(document.querySelector("main")?.dataset.server ?? "");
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
