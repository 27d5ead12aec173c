//! Logging in: checking a token or a code, or creating an account for a new name.

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use tokio::time::Instant;

use super::codes::{CodeKey, new_code};
use super::lobby::EndedGame;
use super::outbox::Outbox;
use super::participant::{AccountId, ClientProfile};
use super::state::ServerState;
use super::storage::{Account, Store, open_beside_server};
use crate::sys::{Error, lock, random_bytes};
use crate::table::lobby::{Login, Refusal, RefusalCode, Welcome, name_key, tidy_name};
use crate::text::{hex, shortened};

/// How long a login waits for a locked database. A name is lost if it is created after its client has given up.
const MAX_WAIT_TO_WRITE: Duration = Duration::from_secs(5);
const TOKEN_BYTES: usize = 32;
const REISSUE_HOURS: u32 = 24;

/// Puts the client in the lobby, or back in its seat, and sends it `welcome`.
pub async fn log_in(
    server: &ServerState,
    address: IpAddr,
    login: Login,
    outbox: &Outbox,
) -> Result<AccountId, Refusal> {
    let transferred = match &login.code {
        Some(code) => Some(claim(server, address, &login.name, code).await?),
        None => None,
    };
    let offered = transferred.clone().or(login.token).unwrap_or_default();
    let known = authenticate(server, address, &login.name, offered.clone()).await?;
    let (Account { id, name }, token) = match known {
        Some(account) => (account, transferred),
        None => {
            let token = token_for_new_name(offered)?;
            (register(server, address, tidy_name(&login.name)?, token.clone()).await?, Some(token))
        }
    };
    let profile = ClientProfile {
        account: id,
        name: name.clone(),
        is_person: login.person,
        skips_forced: login.skip_forced,
        wants_chat: login.chat.unwrap_or(login.person),
    };
    let mut welcome = Welcome {
        name,
        token,
        grace_ms: server.settings.grace.as_millis() as u64,
        move_ms: server.settings.move_time.as_millis() as u64,
        ..Welcome::default()
    };
    if let Some(number) = login.game {
        welcome.missed = server.database.read(move |store| store.game_of(id, number)).await?;
    }
    loop {
        // One lock covers finding no missed game and connecting, so that no game can end between the two.
        let EndedGame { number, is_abandoned } = {
            let mut lobby = lock(&server.lobby);
            let Some(game) = lobby.take_missed_game(id) else {
                lobby.connect(profile, outbox, welcome);
                return Ok(id);
            };
            game
        };
        if is_abandoned {
            welcome.abandoned = Some(number);
        } else {
            welcome.missed = server.database.read(move |store| store.game(number)).await?;
        }
    }
}

/// The account, or `None` if the name is free. The right token works even when the address has guessed too often,
/// so that nobody can lock out others who share that address.
pub async fn authenticate(
    server: &ServerState,
    address: IpAddr,
    name: &str,
    token: String,
) -> Result<Option<Account>, Refusal> {
    let key = name_key(name)?;
    let is_guess = !token.is_empty();
    match server.database.read(move |store| store.find_account(&key, &token)).await? {
        Some((_, false)) => {
            if is_guess {
                lock(&server.rate_limiter).count_wrong_guess(address)?;
            }
            Err(name_taken())
        }
        found => Ok(found.map(|(account, _)| account)),
    }
}

/// The name's token. A code is short, so even the right one is refused once the address has guessed too often.
async fn claim(server: &ServerState, address: IpAddr, name: &str, code: &str) -> Result<String, Refusal> {
    let key = name_key(name)?;
    // It is counted first, so that many cannot be tried at once while the database is asked.
    lock(&server.rate_limiter).count_wrong_guess(address)?;
    let transferred = lock(&server.transfers).claim(&key, code);
    let token = match transferred {
        Some(token) => token,
        None => claim_reissued(server, key, CodeKey::of(code)).await?,
    };
    lock(&server.rate_limiter).take_back_guess(address);
    Ok(token)
}

async fn claim_reissued(server: &ServerState, name_key: String, code: CodeKey) -> Result<String, Refusal> {
    let token = new_token()?;
    let to_store = token.clone();
    let claim = move |store: &mut Store| store.claim_reissued(&name_key, &code.0, &to_store);
    if server.database.write(Some(Instant::now() + MAX_WAIT_TO_WRITE), claim).await? {
        return Ok(token);
    }
    Err(RefusalCode::WrongCode.because("that code is wrong, used, too old or for another name"))
}

/// A code that gives a name back to a player who has lost it.
pub struct Reissued {
    /// As the server spells it.
    pub name: String,
    pub code: String,
    pub hours: u32,
}

/// `folder` is the server's, which may be running.
pub fn reissue(folder: &Path, name: &str) -> Result<Reissued, Error> {
    let key = name_key(name).map_err(Error::input)?;
    let code = new_code::<12>().map_err(|refusal| Error::Host(refusal.detail))?;
    match open_beside_server(folder)?.reissue(&key, &CodeKey::of(&code).0, REISSUE_HOURS * 3600) {
        Ok(Some(name)) => Ok(Reissued { name, code, hours: REISSUE_HOURS }),
        Ok(None) => {
            Err(Error::Input(format!("nobody is called `{}` in {}", shortened(name, 40), folder.display())))
        }
        Err(cause) => Err(Error::Host(format!("cannot write in {}: {cause}", folder.display()))),
    }
}

/// A client that brings one of our tokens for a free name had that name before the database was restored. It keeps
/// the token, which its other devices and any later backup have too.
fn token_for_new_name(offered: String) -> Result<String, Refusal> {
    if offered.len() == 2 * TOKEN_BYTES && offered.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(offered);
    }
    new_token()
}

fn new_token() -> Result<String, Refusal> {
    Ok(hex(&random_bytes::<TOKEN_BYTES>().map_err(Refusal::server_failed)?))
}

async fn register(
    server: &ServerState,
    address: IpAddr,
    name: String,
    token: String,
) -> Result<Account, Refusal> {
    lock(&server.rate_limiter).count_new_account(address)?;
    let key = name_key(&name)?;
    let create = move |store: &mut Store| store.create_account(&name, &key, &token);
    let deadline = Instant::now() + MAX_WAIT_TO_WRITE;
    // Another client may have taken the name since it was looked up.
    server.database.write(Some(deadline), create).await?.ok_or_else(name_taken)
}

fn name_taken() -> Refusal {
    RefusalCode::NameTaken.because("that name is taken, and this is not its token")
}
