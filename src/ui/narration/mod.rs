//! Follows a game from one seat's events, and puts each into words.

use std::collections::VecDeque;

use crate::game::{
    End, Ending, Ends, Finish, GameEnd, Mode, OpenerRule, Pip, PipSet, Reason, RoundEnd, Rules, Seat,
    SeatEvent, Side, TeamBlockRule, Tile, TileSet,
};
use crate::text::{count, list, shortened};

const NAME_CHARS: usize = 24;

#[derive(Clone, Default)]
pub struct Narrator {
    /// The seat to call "you".
    pub you: Option<Seat>,
    pub mode: Mode,
    pub rules: Rules,
    pub seat: Seat,
    pub round: u32,
    pub stake: u32,
    /// Per side.
    pub streaks: [u32; 4],
    pub hand: TileSet,
    pub hand_sizes: [usize; 4],
    /// Per seat: the numbers that it has passed or drawn on this round.
    pub stuck_on: [PipSet; 4],
    pub has_forfeited: [bool; 4],
    pub boneyard: usize,
    pub to_move: Seat,
    /// From the left end to the right, each tile turned as it lies.
    pub line: VecDeque<[Pip; 2]>,
    names: Vec<String>,
}

impl Narrator {
    pub fn ends(&self) -> Ends {
        Some([self.line.front()?[0], self.line.back()?[1]])
    }

    /// The tiles that are neither on the table nor in the seat's hand.
    pub fn unseen(&self) -> TileSet {
        self.mode.tiles() - self.hand - self.line.iter().map(|&[a, b]| Tile::new(a, b)).collect()
    }

    /// Short, printable, and different for each seat.
    pub fn name(&self, seat: Seat) -> &str {
        if self.you == Some(seat) { "you" } else { self.names.get(seat.index()).map_or("?", String::as_str) }
    }

    pub fn side_name(&self, side: Side) -> String {
        let mut seats: Vec<Seat> = self.mode.seats_of(side).collect();
        seats.sort_by_key(|&seat| self.you != Some(seat));
        list(seats.into_iter().map(|seat| self.name(seat)), "and")
    }

    /// Notes the event, and returns a line or several about it.
    pub fn see(&mut self, event: &SeatEvent) -> String {
        self.to_move = match *event {
            SeatEvent::RoundStart { opener, .. } => opener,
            SeatEvent::Play { seat, .. } | SeatEvent::Pass { seat } => self.mode.after(seat),
            _ => self.to_move,
        };
        match *event {
            SeatEvent::GameStart { game, mode, rules, ref players, seat, .. } => {
                *self = Self {
                    you: self.you,
                    mode,
                    rules,
                    seat,
                    names: seat_names(players),
                    stake: 1,
                    ..Self::default()
                };
                let table = rules.describe(mode).join(", ");
                let sides: Vec<String> = mode.sides().map(|side| self.side_name(side)).collect();
                format!(
                    "Game {game} ({table}): {}. A streak of {} wins.",
                    sides.join(" against "),
                    rules.target
                )
            }
            SeatEvent::RoundStart { round, stake, hand, .. } => {
                (self.round, self.stake, self.hand, self.boneyard) =
                    (round, stake, hand, self.mode.boneyard_size());
                (self.hand_sizes, self.stuck_on, self.line) =
                    ([self.mode.hand_size(); 4], Default::default(), VecDeque::new());
                if stake == 1 {
                    format!("Round {round}.")
                } else {
                    format!("Round {round}, for a stake of {stake}.")
                }
            }
            SeatEvent::Play { seat, tile, end } => self.see_play(seat, tile, end),
            SeatEvent::Draw { seat, tile } => {
                self.note_stuck(seat);
                self.hand_sizes[seat.index()] += 1;
                self.boneyard = self.boneyard.saturating_sub(1);
                self.hand = tile.filter(|_| seat == self.seat).map_or(self.hand, |tile| self.hand.with(tile));
                format!(
                    "{} {}.",
                    self.does(seat, "draw", "draws"),
                    tile.map_or("a tile".to_owned(), |tile| tile.to_string())
                )
            }
            SeatEvent::Pass { seat } => {
                self.note_stuck(seat);
                let open: PipSet = self.ends().into_iter().flatten().collect();
                format!("{}, with no {}.", self.does(seat, "pass", "passes"), list(open.iter(), "or"))
            }
            SeatEvent::Forfeit { seat, reason } => self.see_forfeit(seat, reason),
            SeatEvent::RoundEnd(end) => self.see_round_end(&end),
            SeatEvent::GameEnd(end) => self.game_end(end),
        }
    }

    /// Why `opener` opens the round that has just been dealt.
    pub fn why_opens(&self, opener: Seat, tile: Option<Tile>) -> String {
        let kind = if tile.is_none_or(Tile::is_double) { "double" } else { "tile, as there is no double" };
        match (self.rules.opener == OpenerRule::Winner && self.round > 1, self.stake > 1) {
            (true, false) => "having won the last round".to_owned(),
            (true, true) => "having opened the tied round".to_owned(),
            (false, false) => format!("the heaviest {kind}"),
            (false, true) if self.mode.seats_of(self.mode.side_of(opener)).count() > 1 => {
                format!("the heaviest {kind}, of the team that opened the tied round")
            }
            (false, true) => format!("the heaviest {kind}, in the hand that opened the tied round"),
        }
    }

    fn see_play(&mut self, seat: Seat, tile: Tile, end: End) -> String {
        self.hand = self.hand.without(tile);
        self.hand_sizes[seat.index()] = self.hand_sizes[seat.index()].saturating_sub(1);
        let Some([left, right]) = self.ends() else {
            self.line.push_back([tile.high(), tile.low()]);
            return format!(
                "{} with {tile}, {}.",
                self.does(seat, "open", "opens"),
                self.why_opens(seat, Some(tile))
            );
        };
        match end {
            End::Left => self.line.push_front([tile.other(left), left]),
            End::Right => self.line.push_back([right, tile.other(right)]),
        }
        let [left, right] = self.ends().unwrap_or_default();
        format!("{} {tile} on the {end}, leaving {left} and {right}.", self.does(seat, "play", "plays"))
    }

    fn note_stuck(&mut self, seat: Seat) {
        self.stuck_on[seat.index()] =
            self.ends().into_iter().flatten().fold(self.stuck_on[seat.index()], PipSet::with);
    }

    fn see_forfeit(&mut self, seat: Seat, reason: Reason) -> String {
        self.has_forfeited[seat.index()] = true;
        self.streaks[self.mode.side_of(seat).index()] = 0;
        let what = match reason {
            Reason::Resigned => self.does(seat, "resign", "resigns"),
            _ => format!("{} ({})", self.does(seat, "forfeit", "forfeits"), reason.name().replace('_', " ")),
        };
        let gone = self.has_forfeited.iter().filter(|&&gone| gone).count();
        if self.mode.side_count() > gone + 1 {
            format!("{what}. The referee plays that seat from now on.")
        } else {
            format!("{what}.")
        }
    }

    fn see_round_end(&mut self, end: &RoundEnd) -> String {
        let mut lines = vec![match (end.result, end.seat) {
            (Finish::Dekabes, Some(seat)) => {
                format!(
                    "Dekabès! {} out with a tile that fits both ends, which counts double.",
                    self.does(seat, "go", "goes")
                )
            }
            (Finish::Domino, Some(seat)) => format!("Domino! {} out.", self.does(seat, "go", "goes")),
            _ => "Blocked: nobody can play.".to_owned(),
        }];
        for ((seat, hand), weight) in
            self.mode.seats().zip(end.hands).zip(end.weights).filter(|((_, hand), _)| !hand.is_empty())
        {
            lines.push(format!("  {}: {} (weight {weight})", self.name(seat), tiles(hand)));
        }
        match end.seat {
            None => lines.push("The lightest weight is shared, so it is a tie.".to_owned()),
            Some(_) if end.result != Finish::Blocked => {}
            Some(_) if self.mode == Mode::Teams && self.rules.team_block == TeamBlockRule::TeamTotal => {
                lines.push("The team whose hands weigh less together wins.".to_owned());
            }
            Some(seat) => lines.push(format!("{} the lightest hand.", self.does(seat, "have", "has"))),
        }
        lines.extend(self.scoring(end));
        self.streaks = end.streaks.into_inner();
        lines.join("\n")
    }

    fn scoring(&self, end: &RoundEnd) -> Vec<String> {
        let Some(winner) = end.winner else {
            let next = match crate::game::Score::stake_after_a_tie(&self.rules, self.stake) {
                2 => "counts double".to_owned(),
                stake => format!("counts {stake} times"),
            };
            return vec![format!("Nobody scores, the streaks stand, and the next round {next}.")];
        };
        let streak = end.streaks.get(winner.index()).copied().unwrap_or(0);
        let mut lines = vec![match end.points {
            0 => "A seat that has forfeited scores nothing.".to_owned(),
            points => {
                format!("{} for {}: a streak of {streak}.", count(points, "point"), self.side_name(winner))
            }
        }];
        for side in self.mode.sides().filter(|&side| side != winner && self.streaks[side.index()] > 0) {
            lines.push(format!(
                "That breaks a streak of {} for {}.",
                self.streaks[side.index()],
                self.side_name(side)
            ));
        }
        lines
    }

    fn game_end(&self, end: GameEnd) -> String {
        let rounds = count(end.rounds, "round");
        let Some(winner) = end.winner else {
            return format!("After {rounds}, the game ends with no winner.");
        };
        let name = self.side_name(winner);
        let wins = if self.mode == Mode::Teams || name == "you" { "win" } else { "wins" };
        let how =
            if end.reason == Ending::Forfeit { "by forfeit".to_owned() } else { format!("after {rounds}") };
        format!(
            "{} {wins} the game {how}.",
            name.strip_prefix("you")
                .filter(|_| self.is_yours(winner))
                .map_or(name.clone(), |rest| format!("You{rest}"))
        )
    }

    fn is_yours(&self, side: Side) -> bool {
        self.you.is_some_and(|you| self.mode.side_of(you) == side)
    }

    fn does(&self, seat: Seat, you_do: &str, it_does: &str) -> String {
        if self.you == Some(seat) {
            format!("You {you_do}")
        } else {
            format!("{} {it_does}", self.name(seat))
        }
    }
}

/// `6-6 6-3 1-0`.
pub fn tiles(tiles: TileSet) -> String {
    tiles.iter().map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ")
}

fn seat_names(players: &[String]) -> Vec<String> {
    let names: Vec<String> = players.iter().map(|name| shortened(name, NAME_CHARS)).collect();
    let tell_apart =
        |(seat, name): (usize, &String)| match names.iter().filter(|&other| other == name).count() {
            1 => name.clone(),
            _ => format!("{name}@{seat}"),
        };
    names.iter().enumerate().map(tell_apart).collect()
}
