# What players read, in English. The other catalogues must have the same ids and variables.
# `.you` is the form for the reader's own seat. `.also` lists other words that may be typed, with ", " between them.
# Only `$count` is a number that can pick a plural form.

## Words that are typed

command-help = help
    .also = ?
command-learn = learn
command-rules = rules
command-hand = hand
command-board = board
command-history = history
command-score = score
command-unseen = unseen
command-position = position
command-hint = hint
command-undo = undo
command-review = review
command-retry = retry
command-say = say
    .also = chat
command-mute = mute
command-unmute = unmute
command-who = who
command-ladder = ladder
command-queue = queue
    .also = queues
command-fill = fill
command-free = free
    .also = remove
command-sit = sit
command-swap = swap
command-start = start
command-transfer = transfer
command-save = save
command-resign = resign
command-quit = quit
    .also = q, exit
word-yes = yes
    .also = y
word-no = no
    .also = n
word-play = play
word-pass = pass
word-draw = draw
word-double = double
word-on = on
    .also = to, end
word-the = the
word-0 = blank
    .also = zero
word-1 = one
    .also = ace
word-2 = two
word-3 = three
word-4 = four
word-5 = five
word-6 = six
left = left
    .also = l
right = right
    .also = r
level-easy = easy
level-medium = medium
level-hard = hard

## Small parts

and = and
or = or
# Between the things that someone does not have.
nor = or
against = against
you = you
human = human
south = South
east = East
north = North
west = West
decimal-mark = .
percentage = { $number }%
label-and-value = { $label }: { $value }
a-tile = a tile
a-bot = bot
a-person = person
tile-count = { $count ->
    [one] { $count } tile
   *[other] { $count } tiles
}
seconds = { $count ->
    [one] { $count } second
   *[other] { $count } seconds
}
minutes = { $count } minutes

## The game as it is told

game-start = Game { $game } ({ $table }): { $sides }. A streak of { $target } wins.
round-start = Round { $round }.
round-start-with-stake = Round { $round }, for a stake of { $stake }.
hand-dealt = { $name }: { $tiles }
opens = { $name } opens with { $tile }, { $reason }.
    .you = You open with { $tile }, { $reason }.
heaviest-double = the heaviest double
heaviest-tile = the heaviest tile, as there is no double
heaviest-of-team = { $heaviest }, of the team that opened the tied round
heaviest-of-hand = { $heaviest }, in the hand that opened the tied round
won-last-round = having won the last round
opened-tied-round = having opened the tied round
plays = { $name } plays { $tile } on the { $end }, leaving { $left } and { $right }.
    .you = You play { $tile } on the { $end }, leaving { $left } and { $right }.
plays-on-number = { $name } plays { $tile } on the { $number }, leaving { $left } and { $right }.
    .you = You play { $tile } on the { $number }, leaving { $left } and { $right }.
tile-on-number = { $tile } on the { $number }
draws = { $name } draws { $tile }.
    .you = You draw { $tile }.
passes = { $name } passes, with no { $numbers }.
    .you = You pass, with no { $numbers }.
resigns = { $name } resigns.
    .you = You resign.
forfeits = { $name } forfeits ({ $reason }).
    .you = You forfeit ({ $reason }).
forfeit-illegal-move = illegal move
forfeit-bad-reply = bad reply
forfeit-timeout = timeout
forfeit-crash = crash
forfeit-script-error = script error
forfeit-disconnect = disconnect
note-from = Note from { $name }:
referee-stands-in = The referee plays that seat from now on.
stand-in = The referee (for { $name })
    .you = The referee (for you)
domino = Domino! { $name } goes out.
    .you = Domino! You go out.
dekabes-cry = Dekabès!
victory-cry = Victory!
dekabes = { $name } goes out with a tile that fits both ends, which counts double.
    .you = You go out with a tile that fits both ends, which counts double.
blocked = Blocked: nobody can play.
hand-left = { $name }: { $tiles } (weight { $weight })
lightest-hand = { $name } has the lightest hand.
    .you = You have the lightest hand.
lighter-team = The team whose hands weigh less together wins.
tie = The lightest weight is shared, so it is a tie.
nobody-scores = Nobody scores, the streaks stand, and the next round counts { $count ->
    [2] double
   *[other] { $count } times
}.
forfeited-scores-nothing = A seat that has forfeited scores nothing.
scores = { $count ->
    [one] { $count } point
   *[other] { $count } points
} for { $side }: a streak of { $streak }.
streak-broken = That breaks a streak of { $streak } for { $side }.
seat-wins = { $name } wins
    .you = You win
team-wins = { $name } and { $partner } win
    .you = You and { $partner } win
game-won = { $winning } the game after { $count ->
    [one] { $count } round
   *[other] { $count } rounds
}.
game-won-by-forfeit = { $winning } the game by forfeit.
no-winner = After { $count ->
    [one] { $count } round
   *[other] { $count } rounds
}, the game ends with no winner.

## The board

board-round = Round { $round }, stake { $stake }
board-boneyard = boneyard { $boneyard }
board-target = a streak of { $target } wins
role-partner = partner
role-next = next
role-forfeited = forfeited
seat-status = { $tiles }, streak { $streak }
passed-on = passed on { $numbers }
was-stuck-on = got stuck on { $numbers }
table-is-empty = (the table is empty)
score = Round { $round }, stake { $stake }. A streak counts the rounds won in a row, and a streak of { $target } wins.
sheet-row = Round { $round } ({ $result }): { $outcome }
sheet-no-points = nobody scores.
sheet-last-round = How the last round ended:
last-round = { $row } `{ command-score }` shows its hands.
unseen = You have not seen { $tiles }:
unseen-with-number = { $number }s: { $tiles }

## Prompts and answers

welcome = Type a tile like 6-3 to play it, or `{ command-help }`. New to the game? Type `{ command-learn }`.
enter-plays = Enter plays { $tile }, your only move.
which-end = On the left ({ $left }) or the right ({ $right })?
really-resign = Give up this game? ({ word-yes } or { word-no })
you-play-on = The game goes on.
next-deal = Press Enter for the next deal.
another-game = Another game?
a-rematch = A rematch?
yes-no-or-review = { $question } ({ word-yes }, { word-no } or { command-review })
pass-the-keyboard = Pass the keyboard to { $name }.
press-enter-when-ready = Press Enter when ready.
press-ctrl-c-again = Press Ctrl-C again to leave.
not-understood = `{ $typed }` is not a move or a command: type a tile like 6-3, or `{ command-help }`.
did-you-mean = `{ $typed }` is not a move or a command: did you mean `{ $meant }`?
takes-nothing-after-it = `{ $command }` takes nothing after it.
not-a-tile = `{ $typed }` is not a tile: a tile is two numbers from 0 to 6, like 6-3.
not-an-end = `{ $typed }` is not an end: say left or right, or the number to play on.
no-end-shows = No end shows { $number }: they show { $left } and { $right }.
illegal-not-in-hand = { $tile } is not in your hand.
illegal-opening = The round must open with { $required }, not { $tile }.
illegal-fits-neither = { $tile } matches neither end: they show { $left } and { $right }.
illegal-wrong-end = { $tile } does not match the { $end } end, which shows { $open }.
illegal-which-end = { $tile } fits both ends, so say which.
illegal-pass = A seat that can play may not pass.
illegal-draw = A seat that can play may not draw.
it-is-done-for-you = When you are stuck, it is done for you.
you-can-play = You can play { $plays }.
not-your-turn = It is not your turn yet.
typed-too-early = You began typing that before this question. Type it again.
only-on-your-turn = `{ $command }` works only on your turn.
game-has-not-begun = The game has not begun. `{ command-quit }` leaves.
next-game-has-not-begun = The next game has not begun. `{ command-score }` shows the last one.
game-is-over = The game is over.
nothing-to-resign = You have nothing to resign. `{ command-quit }` leaves.
nothing-to-undo = You have not played yet.
taken-back = Your last play is taken back, with all that followed it.
not-online = There is no `{ $command }` at an online table.
only-online = `{ $command }` is for online tables.
why-it-forfeited = Why seat { $seat } forfeited: { $detail }

## Help and rules

how-to-play = Type a tile to play it: 6-3, 63 or six three. If it fits both ends, add left or right, or `on 3`. Tiles with a * can be played. Draws and passes are made for you.
help-help = this list
help-learn = how to play, for a newcomer
help-rules = the rules at this table
help-hand = your tiles
help-board = the table
help-history = this round so far
help-score = the score sheet, the streaks and the stake
help-unseen = the tiles that you have not seen
help-position = what you know now, as one line for `ask` or `play --position`
help-hint = the expert's choice and why, from your view alone
help-undo = take back your last play
help-review = grade your choices in the last round, or in a game that is over
help-retry = retry N plays on again from mistake N of the review
help-say = say TEXT talks to the table; alone, it lists the set phrases
help-mute = hide all chat, or with a name that player's
help-unmute = show chat again
help-who = who is online
help-ladder = the ratings; add a mode for that one alone
help-queue = who is waiting for each mode; add a mode to move to its queue
help-fill = fill [SEAT] [easy, medium or hard] seats a built-in
help-free = free SEAT empties a seat
help-sit = sit [SEAT] takes a free seat
help-swap = swap SEAT SEAT has two players change places
help-start = begin the game, if you are the host
help-transfer = get a code for using your name on a second device
help-save = save FILE writes a copy of the game
help-resign = give up this game
help-quit = leave
rules-of-mode = { $mode }: { $rules }
rules-seats = { $seats } seats with { $tiles } tiles each.
rules-seats-draw = { $seats } seats with { $tiles } tiles each, and the rest to draw from.
rules-seats-block7 = { $seats } seats with { $tiles } tiles each, and the rest out of play.
rules-seats-three = { $seats } seats with { $tiles } tiles each, without 0-0.
rules-seats-teams = { $seats } seats with { $tiles } tiles each, and partners face each other.
rules-heaviest-opens = The heaviest double opens, or with no double the heaviest tile.
rules-winner-opens = The heaviest double opens round 1. After that the last winner opens, with any tile.
rules-match-or-pass = If you can match an end, you must. If not, you pass.
rules-match-or-draw = If you can match an end, you must. If not, you draw until a tile fits, or pass once the boneyard is empty.
rules-lightest-hand = The first to go out wins the round. If nobody can play, the single lightest hand wins.
rules-lighter-team = The first to go out wins the round. If nobody can play, the team whose hands weigh less together wins.
rules-dekabes = Dekabès: going out with a tile that fits both ends, and is no double, counts double.
rules-dekabes-distinct = Dekabès: going out with a tile that fits two different ends counts double.
rules-dekabes-off = At this table a dekabès counts as a plain win.
rules-ties-double = After a tie the same side opens again, and the round counts double.
rules-ties-stack = After a tie the same side opens again, and the stake goes up by 1.
rules-streak = Winning a round adds to your streak and ends all others. A streak of { $target } wins the game.
house-target = a streak of { $target } wins
house-winner-opens = the last winner opens
house-dekabes-distinct = dekabès only on two different ends
house-dekabes-off = no dekabès
house-lighter-team = a block goes to the lighter team
house-ties-stack = each tie raises the stake
house-max-rounds = rounds: at most { $rounds }
lesson-matching = Match an end
    .text = Take turns to lay a tile at either end of the line. The two halves that touch must show the same number. Whoever lays their last tile wins the round.
lesson-passing = Pass
    .text = If a tile of yours fits, you must play. If none does, you pass, or draw if there is a boneyard. That is done for you.
lesson-partner = Your partner
    .text = In teams, your partner sits across from you. You cannot see each other's tiles, but if either of you wins a round, you both do.
lesson-block = A block
    .text = If nobody can play, the round is blocked. Everyone counts the dots on their tiles, and the fewest win.
lesson-dekabes = A dekabès
    .text = If your last tile fits both ends, and is not a double, that is a dekabès. It counts as two rounds.
lesson-streak = Four in a row
    .text = It takes four rounds in a row to win the game. Each time another side wins a round, you start again from nothing.
tip-matching = The ends show { $left } and { $right }. Play a tile that has one of those numbers.
tip-matching-one = Both ends show { $number }. Play a tile that has that number.
tip-passing = Whoever has no tile that fits must pass. It is done for you.
tip-drawing = Whoever has no tile that fits draws until one does. It is done for you.
tip-partner = { $name }, across from you, is your partner. You win or lose together.
tip-block = When nobody can play, the fewest dots win.
tip-dekabes = A last tile that fits both ends, and is no double, is a dekabès.
tip-streak = Wins count only in a row, and { $target } take the game.

## The coach

hint = { $chance } to win the round with { $play }.
hint-close = About as good: { $plays }.
no-hint = No deal fits what you have seen, so there is no hint.
reason-keeps-dekabes = It keeps both ends of your last tile, for a dekabès.
reason-next-must-pass = The next seat has passed on { $numbers }, and must pass again.
reason-next-passed = The next seat has passed on { $number }.
reason-next-has-none = The next seat holds no { $numbers }.
reason-last-tile-fits = It leaves an end that your last tile fits.
reason-owns-end = You hold every { $number } that is left, so that end is yours.
reason-covers-for-partner = It covers the { $number }, which your partner has passed on.
reason-keeps-both-ends = You still hold a tile for each end.
reason-sheds-double = It gets rid of a double.
reason-sheds-heaviest = It gets rid of your heaviest tile.
reason-only-move = It is your only move.
reason-by-trial = The expert tried many ways that the hidden tiles could lie, and this did best.
column-round = round
column-game = game
column-loss = loss
best = best
the-same = the same
review-title = Game { $game }, seat { $seat } ({ $name }): { $choices }, { $mistakes }.
choice-count = { $count ->
    [one] { $count } real choice
   *[other] { $count } real choices
}
mistake-count = { $count ->
    [one] { $count } mistake
   *[other] { $count } mistakes
}
accuracy = Accuracy: { $share }.
review-legend = The chances to win the round and the game come from what this seat knew. A loss is in points of the game's chance.
grade-inaccuracy = Inaccuracy
grade-mistake = Mistake
grade-blunder = Blunder
mistake-title = { $number }. { $grade } in round { $round }, turn { $turn }
mistake-advice = { $chance } to win the round with { $played }, which was played, and { $best_chance } with { $best }.
review-good-choices = Best, or too close to call, with the chance to win the round:
good-choice = Round { $round }, turn { $turn }: { $play }, { $chance }
retry-by-command = To try it again: `{ command-retry } { $number }`
retry-by-shell = To try it again:
no-round-is-over = No round is over yet.
review-first = `{ command-review }` first, to see what there is to try again.
no-such-mistake = There is no such number: that review has { $mistakes }.
retry-begins = You play this round on from there, with the tiles that you had not seen dealt anew. It does not count, and `{ command-quit }` returns to your game. This led to it:
retry-ends = Back to your game.
wrote-positions = Wrote { $count ->
    [one] { $count } position
   *[other] { $count } positions
} to { $file }.

## Your record

stats-none = No finished game is kept yet. `dekabes play` starts one.
stats-total = In all: { $won } won of { $count ->
    [one] { $count } game
   *[other] { $count } games
}. Accuracy: { $accuracy }
stats-left-out = Games left out, as they have no single seat of yours: { $count }
column-date = date
column-file = file
column-mode = mode
column-opponent = opponent
column-result = result
column-rounds = rounds
column-accuracy = accuracy
column-games = games
column-won = won
column-share = share
column-from = from
outcome-won = won
outcome-lost = lost
outcome-forfeited = forfeited
outcome-no-winner = no winner

## Saves and files

say-where-to-save = Say where: { command-save } FILE
save-needs-a-file = The screen shows the table, so name a file.
save-exists = { $file } exists already; choose another name.
save-no-folder = Not saved: there is no folder { $folder }.
save-failed = Not saved: { $error }.
save-after-the-game = An online game can be saved once it is over.
saved-to = Saved to { $file }.
not-being-saved = This game is not being saved: { $error }. `{ command-save } FILE` can put it elsewhere.
saved-for-later = Saved. `dekabes play --resume` goes on from here.
log-holds-whole-games = A log holds whole games only. To have this one logged, give --log again then.
game-is-kept = The game is kept in { $file }
kept-as-transcript = `dekabes replay` tells it again, and `dekabes review` grades it.
kept-from-position = It started from a position, so `dekabes replay` and `dekabes review` cannot read it. `dekabes play --resume FILE` opens it again.
older-save = For the unfinished game before this one: --resume { $file }
save-is-in-use = another `dekabes play` has { $file } open. Stop that one, which saves the game, and then run this again
save-runs-programs = { $file } may be someone else's save. It would run these programs on your computer, from the folder { $folder }:
run-the-programs = Do you trust them? ({ word-yes } or { word-no })
nothing-was-run = the game was not resumed, and no program was run
how-to-trust-a-save = If you trust them, run this command at a terminal, which asks you, or move the save into { $folder }
defaults-saved = The defaults are saved in { $file }

## Errors

error = error: { $error }
warning = warning: { $message }
cannot-read = cannot read { $file }: { $cause }
cannot-write = cannot write { $file }: { $cause }
cannot-write-in = cannot write in { $folder }: { $cause }
cause-not-found = no such file or folder
cause-not-allowed = permission denied
cause-is-a-folder = it is a folder
cause-disk-full = the disk is full
cause-refused = the connection was refused
cause-timed-out = it took too long
cause-closed = the connection was closed
file-damaged = { $file } is damaged, or is not { $kind }: { $problem }
file-too-new = { $file } is in format { $format }, and this dekabes reads format { $newest }; upgrade it
a-save = a save
a-token = a token
a-visit = a server and a name
save-damaged = { $file } is damaged: { $problem }
not-a-save = { $file } holds finished games, which `dekabes replay` shows
no-game-to-resume = there is no game to resume; `dekabes play` starts one
no-finished-game = name a transcript; no whole game of `dekabes play` has been finished yet
too-many-players = { $mode } has { $seats } seats, and with you that is { $players } players
mode-is-saved-default = { $error } (the mode is your saved default)
log-needs-a-file = stdout shows the table, so --log needs a file here
no-log-from-position = a transcript holds only whole games, so --log cannot record one that starts from a position
position-has-other-mode = the position is in { $mode }, so --mode { $other } cannot apply
position-has-other-rules = --rule differs from the position's rules; put `; rule KEY=VALUE` in its line instead
no-such-game = { $file } has no game { $number }: its games run from { $first } to { $last }
no-such-player = { $file } has no game of `{ $name }`: its players are { $others }
no-such-round = game { $game } has no round { $round }: it has { $rounds }
no-such-seat = there is no seat { $seat }: { $mode } has seats 0 to { $last }
several-logs-need-bot = to review several logs, name a player with --bot NAME
over-page-limit = the page would be over the limit of { $megabytes } MB; choose less with --games, --game or --round

## Reaching a server

your-name = Your name:
name-is-needed = say who you are with --name
server-is-needed = name a server, as HOST or HOST:PORT
bad-name = a name is 1 to 24 Latin letters, digits, spaces, apostrophes, `_`, `-` and `.`, and starts with a letter or digit
not-an-address = `{ $typed }` is not HOST or HOST:PORT
cannot-reach = cannot reach { $host }:{ $port }: { $why }
not-a-server = { $host }:{ $port } is not a dekabes server
server-may-use-tls = { $cause }; if the server uses TLS, add --tls or --tls-ca
server-has-no-tls = it does not speak TLS; to do without, add --insecure
certificate-not-trusted = its certificate is not trusted; if it is the server's own, name it with --tls-ca
unexpected-answer = the server answered with something else than was asked for
connection-lost = The connection is lost; trying again...
not-sent = That was not sent, as the connection is lost. Try again once it is back.
connection-has-ended = the connection has ended
no-token = you have no token for { $name } on this server
token-not-saved = { $error }. To keep your name, put this in that file: { $line }
token-is-for-other-host = { $refusal }. You have its token for the address { $host }
how-to-move-a-name = Pick another with --name. If it is yours, run `dekabes join --transfer` on the device that has it, for a code that moves it here.
transfer-code = The code { $code } lets one more device use the name { $name }, within { $time }. Run this there:
house-rules-need-private = public tables play by the usual rules; for house rules, add --private
no-such-built-in = `{ $typed }` is not a built-in: say { level-easy }, { level-medium } or { level-hard }
too-many-fills = { $mode } has only { $seats } seats, and one is yours
clock-is-not-yours = --move-time does nothing here: only the host of a --private table picks its clock
log-needs-a-name = --log fetches one player's games; add --name
fetched-games = fetched { $count ->
    [one] { $count } game
   *[other] { $count } games
}
server-says = the server says: { $detail }
refusal-name-taken = that name is taken
refusal-wrong-code = that code is wrong, or no longer works
refusal-seat-taken = that seat is taken, or the table is full
refusal-in-game = finish your game first
refusal-not-ready = the table is not full, or someone has yet to accept
refusal-unseated = you no longer have a seat at that table
refusal-abandoned = the game was stopped, as everyone had left it
refusal-clock-too-long = that clock is longer than this server allows
refusal-too-fast = that was not sent; wait a moment between messages
refusal-idle = the server has closed a connection that was silent for too long
refusal-replaced = this name has connected from somewhere else
refusal-limit = a limit of the server has been reached ({ $detail })
refusal-server-failed = the server has failed ({ $detail })

## The lobby

in-the-queue = In the queue for { $mode }: { $count } of { $seats } players are here.
players-here = { $count } of { $seats } players are here.
while-you-wait = While you wait: `{ command-who }`, `{ command-ladder }`, `{ command-queue }`, `{ command-fill }` or `{ command-help }`.
table-code = Table code: { $code }
table-link = In a browser: { $link }
table-stands = The table stands for 30 days. To come back to it:
how-to-open-a-table = Ask your friend for a new one, or open a table of your own:
invitation = Friends join this { $mode } table with:
invitation-on-this-machine = Friends on this machine join this { $mode } table with:
invitation-needs-certificate = They need a copy of { $file }.
seats = Seats: { $seats }.
free-seat = (free)
left-the-table = { $names } left. Wait for someone else, `{ command-fill }` the seat, or `{ command-quit }`.
waiting-for-rematch = Waiting for { $names }.
table-clock = Each move may take { $time }.
table-has-no-clock = There is no clock, but the server waits at most { $time } for a move.
table-has-cover = The computer plays for anyone who is slow or gone.
table-has-no-cover = Whoever is slow or gone forfeits.
who-online = Online: { $count }
who-waiting = Waiting: { $names }
who-at-tables = At private tables: { $names }
who-playing = Playing: { $names }
queues = The queues; `{ command-queue } MODE` moves you to one:
queue-length = { $mode }: { $waiting } of { $seats }
not-a-mode = `{ $typed }` is not a mode: say { $modes }.
how-to-fill = Say `{ command-fill }`, with a seat's number or { level-easy }, { level-medium } or { level-hard } if you like.
only-the-host = Only the host can do that.
how-to-free = Say `{ command-free }` with a seat's number.
how-to-swap = Say `{ command-swap }` with two seats' numbers. In teams, 0 and 2 are partners, and so are 1 and 3.
how-to-sit = Say `{ command-sit }` alone, or with a free seat's number.
only-at-a-private-table = That works only at a private table.
seats-are-free = Every seat must be taken before a game can start.
host-can-start = Everyone is here. Waiting for { $name } to start.
    .you = Everyone is here. `{ command-start }` begins the game; `{ command-swap }` and `{ command-free }` change the seats.
is-the-host = { $name } is the host now.
    .you = You are the host now.
is-watching = { $name } is watching.
    .you = You are watching. `{ command-say }` talks to the table, and `{ command-sit }` takes a free seat.
you-are-watching = You are only watching.
leaving-queue-for-built-ins = You leave the queue, for an unrated game with built-ins.
finish-your-game-first = Finish your game first.
ladder-is-empty = No rated game has been played yet.
column-rating = rating
column-wins = wins
column-dekabes = dekabès
column-best-streak = best streak

## An online game

ratings = Ratings: { $ratings }
unrated = (unrated)
your-turn = Your turn.
your-turn-with-time = Your turn. You have { $time }.
warning-of-forfeit = You have { $time } left, or you forfeit.
warning-of-cover = You have { $time } left before a built-in plays for you.
waiting-for = Waiting for { $name }...
cover-begins = A built-in plays for { $name } until they are back.
    .you = A built-in plays for you. Press Enter to take your seat back.
cover-ends = { $name } has taken their seat back.
    .you = You have taken your seat back.
is-back = { $name } is back.
is-gone = { $name } is gone.
is-gone-with-grace = { $name } is gone, and has { $time } to come back.
is-paused = The game waits until everyone is back.
    .you = The game waits until everyone is back. `{ command-start }` has the computer play for the others.
you-have-your-seat-back = You have your seat back.
you-will-resign = You will resign when it is your turn.
seat-is-kept = Your seat is kept for { $time }. Join again to go on, or you forfeit.
seat-is-covered = Your seat is kept, and the computer plays for you. `dekabes join` takes it back.
missed-and-won = Game { $game } ended while you were away. You won.
missed-and-forfeited = Game { $game } ended while you were away. You forfeited.
missed-and-did-not-win = Game { $game } ended while you were away. You did not win.
game-was-abandoned = Everyone had left game { $game }, so it was stopped and not stored.
game-is-gone = That game is over. If it was finished, `dekabes ladder --name` fetches it; if not, it does not count.
new-rating = Rating in { $mode }: { $rating } +/- { $uncertainty }, with { $wins } of { $games } won.
your-rating = Your rating: { $rating } ±{ $uncertainty }, with { $wins } of { $games } won.
rating-change = This game: { $change }.
tally = Games won at this table: { $tally }.

## Chat

phrase-hello = Hello!
phrase-good-luck = Good luck!
phrase-well-played = Well played!
phrase-oops = Oops!
phrase-thanks = Thanks!
phrase-good-game = Good game!
phrases-only = A public table has set phrases only. `{ command-say } 1` sends the first:
phrases-or-text = `{ command-say } TEXT` sends anything, and `{ command-say } 1` the first of these:
chat-too-long = That was not sent: a message is at most { $most } characters.
nobody-to-talk-to = You can talk once you are at a table.
chat-muted = Chat is hidden. `{ command-unmute }` shows it again.
chat-unmuted = Chat is shown.
player-muted = Chat from { $name } is hidden.
silent-player-muted = Nobody called { $name } has spoken yet. Any chat from that name will be hidden.
player-unmuted = Chat from { $name } is shown.

## The replay page. A page's script fills in the variables, so these have no plural forms.

first-games-of-log = This page holds the first { $limit } of the log's { $all } games.
first-games-of-player = This page holds the first { $limit } of { $name }'s { $all } games.
page-replay-title = Dekabès replay
page-needs-script = This page needs JavaScript.
page-game-picker = Game
page-round-picker = Round
page-view-picker = Hands shown
page-game = Game { $game }: { $players }
page-round = Round { $round }
page-seat = Seat { $seat }: { $name }
page-all-hands = All hands
page-no-round = There is no round to show.
page-streaks = Streaks
page-streak = Streak { $streak } of { $target }
page-line = Line of play
page-hidden-tile = hidden tile
page-open-end = An end that shows { $number }
page-legend = Wins in a row: { $target } take the game.
page-victory = { victory-cry }
page-how-to-play = How to play
page-no-such-game = This page does not hold game { $game }. Pick one of its games above.
page-no-such-round = This page does not hold round { $round } of game { $game }. Pick one of its games above.
page-stake = Stake ×{ $stake }
page-boneyard = Boneyard: { $tiles }
page-weight = weight { $weight }
page-did-draw = draw
page-did-pass = pass
page-did-forfeit = forfeit
page-result-domino = Domino!
page-result-dekabes = Dekabès!
page-result-blocked = Blocked
page-result-tie = Tie
page-watch = Watch the round
page-play = Play
page-pause = Pause
page-play-or-pause = Play or pause
page-step-back = Step back
page-step-forward = Step forward
page-scrubber = Step of the round
page-step = Step { $step } of { $steps }
page-speed = Speed
page-sound = Sound
page-space = Space
page-home = Home
page-end = End
page-key-play = play
page-key-step = step
page-key-ends = deal, result
page-key-rounds = previous, next round
page-key-sound = sound
only-game-is-torn = that game is cut short, so there is none to show
last-game-is-torn = The log's last game is cut short, so it is left out.
games-from-one = This page holds { $limit } of the log's { $all } games from game { $game } on.
how-to-get-more-games = For more, run `dekabes replay` with --games N, or with --game N to start from another.
page-game-with-winner = Game { $game }: ★ { $winner } ({ $players })
page-tiles-held = Tiles face down: { $tiles }
page-link-to-position = Copy a link to this position
page-link-copied = The link is copied.
page-link-is-in-address-bar = The address bar has the link to this position.

## The live page

page-tagline = Haitian double-six dominoes, with friends or against the computer.
page-hello = Hello, { $name }!
page-invited = A friend has kept a seat for you.
page-your-name = Your name
page-name-first = Type a name first.
page-name-taken = That name is taken. Pick another, or if it is yours, move it here with “{ page-other-device }”.
page-join-friend = Join the table
page-watch-table = Watch
page-back-to-table = Back to your table
page-go-on = Go on without them
page-have-code = I have a code
page-table-code = The table's code
page-find-table = Find the table
page-code-is = Or give them the code { $code }
page-mode = Game
page-mode-teams = Teams, 2 against 2
page-mode-draw = Two, with a boneyard
page-mode-block7 = Two, 7 tiles each
page-mode-block14 = Two, 14 tiles each
page-mode-three = Three players
page-mode-cutthroat = Four, each alone
page-level = Computer
page-level-easy = { level-easy }
page-level-medium = { level-medium }
page-level-hard = { level-hard }
page-play-solo = Play against the computer
page-play-public = Find a public table
page-play-private = Host a table for friends
page-ladder = Ladder
page-past-games = Your games
page-other-device = Another device
page-language = Language
page-menu = Menu
page-close = Close
page-loading = One moment…
page-speed-slow = slow
page-speed-usual = usual
page-speed-fast = fast
page-rules = Rules
page-keys = Keys: ← → and Enter pick a tile, or type its two numbers. ← → or a number then pick the end. M turns sound on or off.
page-clock = Time for a move
page-clock-usual = the usual
page-clock-none = no clock
page-cover = The computer plays for anyone who is slow or gone
page-house-rules = House rules
page-rule-target = The streak that wins
page-rule-opener = Who opens a round
page-opener-heaviest = the heaviest double
page-opener-winner = the last winner
page-rule-dekabes = A dekabès counts double
page-dekabes-any = always
page-dekabes-distinct = only on two different ends
page-dekabes-off = never
page-rule-team-block = In teams, a blocked round goes to
page-block-hand = the lightest hand
page-block-team = the lighter team
page-rule-ties = After a tie, the stake
page-ties-double = is 2
page-ties-stack = goes up by 1
page-open-table = Open the table
page-private-table = Private table: { $mode }
page-public-table = Public table: { $mode }
page-invitation = Send this link to your friends
page-share = Share
page-copy-the-link = The link is selected: copy it, and send it.
page-seats = Seats; partners have the same colour
page-free-seat = Free
page-you = { you }
page-partner = { role-partner }
page-covered = { you-are-covered }
page-not-you = Use another name
page-not-now = Not now
page-invitation-costs = To join them now, you give up this game.
page-link-is-dead = That table has closed, or its code is wrong. Ask your friend for a new link, or host a new table.
page-table-is-full = That table is full, but you can watch and chat.
page-has-left = { $name } has left the table.
page-keys-online = C opens the chat.
page-keys-offline = H gives a hint, and U takes a move back.
page-sit-here = Sit here
page-add-bot = Computer
page-host = host
page-free-the-seat = Remove
page-make-partner = My partner
page-start = Start the game
page-to-seats = Seats
page-last-game = Score sheet of the last game
page-host-can-start = Waiting for { $name } to start.
page-game-in-progress = A game is in progress.
page-watchers = Watching: { $names }.
page-unseated = { refusal-unseated }.
page-leave = Leave
page-rematch = Rematch
page-another-game = Another game
page-your-turn = Your turn
page-turn-of = { $name } to play
page-you-can-play = You can play { $tiles }.
page-which-end = On the { $left } or on the { $right }?
page-on-number = On the { $number }
page-which-tile = Which tile goes on the { $number }?
page-no-tile-fits = You have no tile with a { $number }.
page-not-in-hand = { $tile } is not in your hand.
page-not-your-turn = { not-your-turn }
page-score-sheet = Score sheet
page-sheet-legend = A round that is won adds to its side's streak, and ends the others'. A streak of { $target } wins the game.
page-sheet-is-empty = { no-round-is-over }
page-time-left = Time left
page-time-is-short = Seconds left: { $seconds }.
page-next-round = Next round
page-seat-covered = covered
page-seat-gone = gone
you-are-covered = The computer is playing for you.
page-take-seat-back = I'm back
page-pass-the-device = Pass the device to { $name }.
page-i-am = I am { $name }
page-resign = Resign
page-really-resign = Give up this game?
page-play-on = Play on
page-will-resign = { you-will-resign }
page-hint = Hint
page-undo = Undo
page-review = Review
page-thinking = The expert is looking at your moves…
page-good-choices = { review-good-choices }
page-chat = Chat
page-message = Your message
page-send = Send
page-mute-chat = Hide what the others say
page-phrase-hello = { phrase-hello }
page-phrase-good-luck = { phrase-good-luck }
page-phrase-well-played = { phrase-well-played }
page-phrase-oops = { phrase-oops }
page-phrase-thanks = { phrase-thanks }
page-phrase-good-game = { phrase-good-game }
page-column-player = player
page-column-rating = { column-rating }
page-column-wins = { column-wins }
page-bot-named = { $name } ({ a-bot })
page-ladder-is-empty = { ladder-is-empty }
page-past-game = Game { $game }: { $outcome } (rounds won: { $rounds })
page-no-past-games = You have finished no game here yet.
page-older-games = Older games
page-no-older-games = There are no older ones.
page-transfer-code = To be { $name } on another device too, type the name and this code there within { $minutes } minutes.
page-how-to-claim = To bring a name to this device, get a code on the one that has it. If that is lost, ask whoever runs this server for one.
page-code = Code
page-claim = Use that name here
page-elsewhere-title = Open somewhere else
page-elsewhere = You are now playing in another tab or on another device. Your seat has gone with you.
page-continue-here = Play here instead
page-connection-lost = { connection-lost }
page-no-connection = The server cannot be reached.
page-game-has-stopped = The game has stopped. `dekabes play --resume --web` goes on from here, at a new address.
page-wrong-key = Open the whole address that `dekabes play --web` printed.
