# What players read, in French. It is model-written, and no native speaker has checked it.
#
# This is a Fluent file (https://projectfluent.org). To correct a sentence:
# 1. Change the text after `=`, and keep each `{ $name }`. To accept another typed word, add it to the message's `.also`.
# 2. Run `cargo test languages`. It fails if a message or a variable is missing, and shows any change to a sample game.
# 3. Send the change as a pull request.

## Words that are typed

command-help = aide
command-learn = apprendre
command-rules = règles
command-hand = main
command-board = table
    .also = plateau
command-history = historique
command-score = score
command-unseen = restants
command-position = position
command-hint = conseil
    .also = indice
command-undo = annuler
command-review = analyse
    .also = analyser
command-retry = rejouer
command-say = dire
    .also = dis
command-mute = silence
command-unmute = écouter
command-who = qui
command-ladder = classement
command-queue = file
    .also = files
command-fill = remplir
command-free = libérer
    .also = retirer
command-sit = siège
command-swap = échanger
command-start = commencer
    .also = démarrer
command-transfer = transférer
command-save = enregistrer
    .also = sauver, sauvegarder
command-resign = abandonner
    .also = abandon
command-quit = quitter
word-yes = oui
    .also = o
word-no = non
word-play = jouer
    .also = joue, poser
word-pass = passer
    .also = passe
word-draw = piocher
    .also = pioche
word-double = double
word-on = sur
    .also = à, côté
word-the = le
    .also = la
word-0 = blanc
    .also = zéro
word-1 = un
    .also = as
word-2 = deux
word-3 = trois
word-4 = quatre
word-5 = cinq
word-6 = six
left = gauche
    .also = g
right = droite
    .also = d, droit
level-easy = facile
level-medium = moyen
level-hard = difficile

## Small parts

and = et
or = ou
nor = ni
against = contre
you = vous
human = joueur
south = Sud
east = Est
north = Nord
west = Ouest
decimal-mark = ,
percentage = { $number } %
label-and-value = { $label } : { $value }
a-tile = un domino
a-bot = robot
a-person = personne
tile-count = { $count ->
    [one] { $count } domino
   *[other] { $count } dominos
}
seconds = { $count ->
    [one] { $count } seconde
   *[other] { $count } secondes
}
minutes = { $count } minutes

## The game as it is told

game-start = Partie { $game } ({ $table }) : { $sides }. Une série de { $target } l'emporte.
round-start = Manche { $round }.
round-start-with-stake = Manche { $round }, pour un enjeu de { $stake }.
hand-dealt = { $name } : { $tiles }
opens = { $name } ouvre avec { $tile }, { $reason }.
    .you = Vous ouvrez avec { $tile }, { $reason }.
heaviest-double = le plus gros double
heaviest-tile = le plus gros domino, faute de double
heaviest-of-team = { $heaviest }, dans l'équipe qui a ouvert la manche nulle
heaviest-of-hand = { $heaviest }, dans la main qui a ouvert la manche nulle
won-last-round = après avoir gagné la dernière manche
opened-tied-round = après avoir ouvert la manche nulle
plays = { $name } joue { $tile } à { $end } ; les bouts sont { $left } et { $right }.
    .you = Vous jouez { $tile } à { $end } ; les bouts sont { $left } et { $right }.
plays-on-number = { $name } joue { $tile } sur le { $number } ; les bouts sont { $left } et { $right }.
    .you = Vous jouez { $tile } sur le { $number } ; les bouts sont { $left } et { $right }.
tile-on-number = { $tile } sur le { $number }
draws = { $name } pioche { $tile }.
    .you = Vous piochez { $tile }.
passes = { $name } passe, sans { $numbers }.
    .you = Vous passez, sans { $numbers }.
resigns = { $name } abandonne.
    .you = Vous abandonnez.
forfeits = { $name } perd par forfait ({ $reason }).
    .you = Vous perdez par forfait ({ $reason }).
forfeit-illegal-move = coup interdit
forfeit-bad-reply = réponse incorrecte
forfeit-timeout = temps écoulé
forfeit-crash = arrêt du programme
forfeit-script-error = erreur de script
forfeit-disconnect = déconnexion
note-from = Note de { $name } :
referee-stands-in = L'arbitre joue désormais à cette place.
stand-in = L'arbitre (pour { $name })
    .you = L'arbitre (pour vous)
domino = Domino ! { $name } termine.
    .you = Domino ! Vous terminez.
dekabes-cry = Dekabès !
victory-cry = Victoire !
dekabes = { $name } termine avec un domino qui va aux deux bouts, ce qui compte double.
    .you = Vous terminez avec un domino qui va aux deux bouts, ce qui compte double.
blocked = Le jeu est bloqué : personne ne peut jouer.
hand-left = { $name } : { $tiles } (poids { $weight })
lightest-hand = { $name } a la main la plus légère.
    .you = Vous avez la main la plus légère.
lighter-team = L'équipe dont les deux mains pèsent le moins gagne.
tie = Les mains les plus légères ont le même poids : la manche est nulle.
nobody-scores = Personne ne marque, les séries restent, et la prochaine manche compte { $count ->
    [2] double
   *[other] { $count } fois
}.
forfeited-scores-nothing = Un joueur forfait ne marque rien.
scores = { $count ->
    [one] { $count } point
   *[other] { $count } points
} pour { $side } : une série de { $streak }.
streak-broken = Cela met fin à une série de { $streak } pour { $side }.
seat-wins = { $name } gagne
    .you = Vous gagnez
team-wins = { $name } et { $partner } gagnent
    .you = { $partner } et vous gagnez
game-won = { $winning } la partie en { $count ->
    [one] { $count } manche
   *[other] { $count } manches
}.
game-won-by-forfeit = { $winning } la partie par forfait.
no-winner = Après { $count ->
    [one] { $count } manche
   *[other] { $count } manches
}, la partie s'achève sans vainqueur.

## The board

board-round = Manche { $round }, enjeu { $stake }
board-boneyard = pioche { $boneyard }
board-target = objectif { $target }
role-partner = partenaire
role-next = suivant
role-forfeited = forfait
seat-status = { $tiles }, série { $streak }
passed-on = sans { $numbers }
was-stuck-on = pioche sur { $numbers }
table-is-empty = (la table est vide)
score = Manche { $round }, enjeu { $stake }. Une série compte les manches gagnées de suite ; une série de { $target } l'emporte.
sheet-row = Manche { $round } ({ $result }) : { $outcome }
sheet-no-points = personne ne marque.
sheet-last-round = La fin de la dernière manche :
last-round = { $row } `{ command-score }` en montre les mains.
unseen = Vous n'avez pas vu { $tiles } :
unseen-with-number = les { $number } : { $tiles }

## Prompts and answers

welcome = Tapez un domino comme 6-3 pour le jouer, ou `{ command-help }`. Vous débutez ? Tapez `{ command-learn }`.
enter-plays = Entrée joue { $tile }, votre seul coup.
which-end = À gauche ({ $left }) ou à droite ({ $right }) ?
really-resign = Abandonner cette partie ? ({ word-yes } ou { word-no })
you-play-on = La partie continue.
next-deal = Appuyez sur Entrée pour la donne suivante.
another-game = Une autre partie ?
a-rematch = Une revanche ?
yes-no-or-review = { $question } ({ word-yes }, { word-no } ou { command-review })
pass-the-keyboard = Passez le clavier à { $name }.
press-enter-when-ready = Appuyez sur Entrée pour commencer.
press-ctrl-c-again = Appuyez encore sur Ctrl-C pour quitter.
not-understood = `{ $typed }` n'est ni un coup ni une commande : tapez un domino comme 6-3, ou `{ command-help }`.
did-you-mean = `{ $typed }` n'est ni un coup ni une commande : vouliez-vous dire `{ $meant }` ?
takes-nothing-after-it = `{ $command }` s'écrit sans rien après.
not-a-tile = `{ $typed }` n'est pas un domino : il faut deux chiffres de 0 à 6, comme 6-3.
not-an-end = `{ $typed }` n'est pas un bout : dites gauche ou droite, ou le chiffre sur lequel jouer.
no-end-shows = Aucun bout ne montre { $number } : les bouts sont { $left } et { $right }.
illegal-not-in-hand = { $tile } n'est pas dans votre main.
illegal-opening = La manche doit s'ouvrir avec { $required }, pas avec { $tile }.
illegal-fits-neither = { $tile } ne va à aucun bout : les bouts sont { $left } et { $right }.
illegal-wrong-end = { $tile } ne va pas à { $end }, où le bout est { $open }.
illegal-which-end = { $tile } va aux deux bouts : dites lequel.
illegal-pass = Qui peut jouer n'a pas le droit de passer.
illegal-draw = Qui peut jouer n'a pas le droit de piocher.
it-is-done-for-you = Quand vous ne pouvez pas jouer, c'est fait pour vous.
you-can-play = Vous pouvez jouer { $plays }.
not-your-turn = Ce n'est pas encore votre tour.
typed-too-early = Vous avez commencé à taper cela avant cette question. Tapez-le de nouveau.
only-on-your-turn = `{ $command }` ne sert qu'à votre tour.
game-has-not-begun = La partie n'a pas commencé. `{ command-quit }` permet de sortir.
next-game-has-not-begun = La prochaine partie n'a pas commencé. `{ command-score }` montre la dernière.
game-is-over = La partie est finie.
nothing-to-resign = Vous n'avez aucune partie à abandonner. `{ command-quit }` permet de sortir.
nothing-to-undo = Vous n'avez pas encore joué.
taken-back = Votre dernier coup est annulé, avec tout ce qui l'a suivi.
not-online = Il n'y a pas de `{ $command }` à une table en ligne.
only-online = `{ $command }` est réservé aux tables en ligne.
why-it-forfeited = Cause du forfait de la place { $seat } : { $detail }

## Help and rules

how-to-play = Tapez un domino pour le jouer : 6-3, 63 ou six trois. S'il va aux deux bouts, ajoutez gauche ou droite, ou `sur 3`. Les dominos marqués * sont jouables. L'arbitre pioche et passe pour vous.
help-help = cette liste
help-learn = comment jouer, pour qui débute
help-rules = les règles de cette table
help-hand = vos dominos
help-board = la table
help-history = les coups de cette manche
help-score = la feuille de score, les séries et l'enjeu
help-unseen = les dominos que vous n'avez pas vus
help-position = ce que vous savez, en une ligne pour `ask` ou `play --position`
help-hint = le choix de l'expert et sa raison, d'après ce que vous voyez
help-undo = reprendre votre dernier coup
help-review = noter vos choix de la dernière manche, ou d'une partie finie
help-retry = rejouer N reprend le jeu à l'erreur N de l'analyse
help-say = dire TEXTE parle à la table ; seul, il liste les phrases toutes faites
help-mute = masquer tous les messages, ou ceux du joueur nommé
help-unmute = afficher de nouveau les messages
help-who = qui est en ligne
help-ladder = le classement ; ajoutez un mode pour ne voir que le sien
help-queue = qui attend pour chaque mode ; ajoutez un mode pour rejoindre sa file
help-fill = remplir [PLACE] [facile, moyen ou difficile] assoit un robot
help-free = libérer PLACE vide une place
help-sit = siège [PLACE] prend une place libre
help-swap = échanger PLACE PLACE permute deux joueurs
help-start = commencer la partie, si vous êtes l'hôte
help-transfer = obtenir un code pour utiliser votre nom sur un second appareil
help-save = enregistrer FICHIER écrit une copie de la partie
help-resign = abandonner cette partie
help-quit = sortir
rules-of-mode = { $mode } : { $rules }
rules-seats = { $seats } joueurs avec { $tiles } dominos chacun.
rules-seats-draw = { $seats } joueurs avec { $tiles } dominos chacun ; le reste forme la pioche.
rules-seats-block7 = { $seats } joueurs avec { $tiles } dominos chacun ; le reste est hors jeu.
rules-seats-three = { $seats } joueurs avec { $tiles } dominos chacun, sans le 0-0.
rules-seats-teams = { $seats } joueurs avec { $tiles } dominos chacun ; les partenaires se font face.
rules-heaviest-opens = Le plus gros double ouvre ou, faute de double, le plus gros domino.
rules-winner-opens = Le plus gros double ouvre la première manche. Ensuite, le dernier gagnant ouvre avec le domino de son choix.
rules-match-or-pass = Si vous pouvez jouer sur un bout, vous le devez. Sinon, vous passez.
rules-match-or-draw = Si vous pouvez jouer sur un bout, vous le devez. Sinon, vous piochez jusqu'à pouvoir jouer, ou passez si la pioche est vide.
rules-lightest-hand = Le premier à terminer gagne la manche. Si personne ne peut jouer, la main la plus légère gagne.
rules-lighter-team = Le premier à terminer gagne la manche. Si personne ne peut jouer, l'équipe dont les deux mains pèsent le moins gagne.
rules-dekabes = Dekabès : terminer avec un domino qui va aux deux bouts, sans être un double, compte deux fois.
rules-dekabes-distinct = Dekabès : terminer avec un domino qui va à deux bouts différents compte deux fois.
rules-dekabes-off = À cette table, un dekabès compte comme une victoire simple.
rules-ties-double = Après une manche nulle, le même camp ouvre de nouveau, et la manche compte double.
rules-ties-stack = Après une manche nulle, le même camp ouvre de nouveau, et l'enjeu monte de 1.
rules-streak = Gagner une manche allonge votre série et met fin aux autres. Une série de { $target } gagne la partie.
house-target = une série de { $target } l'emporte
house-winner-opens = le dernier gagnant ouvre
house-dekabes-distinct = dekabès sur deux bouts différents seulement
house-dekabes-off = sans dekabès
house-lighter-team = un jeu bloqué va à l'équipe la plus légère
house-ties-stack = chaque manche nulle monte l'enjeu
house-max-rounds = manches : { $rounds } au plus
lesson-matching = Jouer sur un bout
    .text = Chacun à son tour pose un domino à l'un des deux bouts. Les moitiés qui se touchent portent le même chiffre. Qui pose son dernier domino gagne la manche.
lesson-passing = Passer
    .text = Si l'un de vos dominos va, vous devez jouer. Sinon vous passez, ou vous piochez s'il y a une pioche. Cela se fait tout seul.
lesson-partner = Votre partenaire
    .text = En équipes, votre partenaire est en face de vous. Vous ne voyez pas ses dominos, mais si l'un de vous gagne une manche, vous la gagnez tous les deux.
lesson-block = Le jeu bloqué
    .text = Si personne ne peut jouer, la manche est bloquée. Chacun compte les points de ses dominos, et qui en a le moins gagne.
lesson-dekabes = Un dekabès
    .text = Si votre dernier domino va aux deux bouts, et n'est pas un double, c'est un dekabès. Il compte pour deux manches.
lesson-streak = Quatre de suite
    .text = Il faut gagner quatre manches de suite pour gagner la partie. Dès qu'un autre camp gagne une manche, vous repartez de zéro.
tip-matching = Les bouts sont { $left } et { $right }. Jouez un domino qui porte l'un de ces chiffres.
tip-matching-one = Les deux bouts sont des { $number }. Jouez un domino qui porte ce chiffre.
tip-passing = Qui n'a aucun domino à poser doit passer. Cela se fait tout seul.
tip-drawing = Qui n'a aucun domino à poser pioche jusqu'à en trouver un. Cela se fait tout seul.
tip-partner = { $name }, en face, est votre partenaire. Vous gagnez ou perdez ensemble.
tip-block = Quand personne ne peut jouer, qui a le moins de points gagne.
tip-dekabes = Un dernier domino qui va aux deux bouts, sans être un double, est un dekabès.
tip-streak = Seules comptent les victoires de suite ; il en faut { $target }.

## The coach

hint = { $chance } de chances de gagner la manche avec { $play }.
hint-close = À peu près aussi bon : { $plays }.
no-hint = Aucune donne ne correspond à ce que vous avez vu ; il n'y a donc pas de conseil.
reason-keeps-dekabes = Ce coup laisse les deux bouts de votre dernier domino, pour un dekabès.
reason-next-must-pass = Le joueur suivant a passé sur { $numbers }, et devra passer encore.
reason-next-passed = Le joueur suivant a passé sur { $number }.
reason-next-has-none = Le joueur suivant n'a aucun { $numbers }.
reason-last-tile-fits = Ce coup laisse un bout où va votre dernier domino.
reason-owns-end = Vous avez tous les { $number } qui restent : ce bout est à vous.
reason-covers-for-partner = Ce coup couvre le { $number }, sur lequel votre partenaire a passé.
reason-keeps-both-ends = Vous gardez un domino pour chaque bout.
reason-sheds-double = Ce coup vous débarrasse d'un double.
reason-sheds-heaviest = Ce coup vous débarrasse de votre plus gros domino.
reason-only-move = C'est votre seul coup.
reason-by-trial = L'expert a essayé bien des répartitions des dominos cachés, et ce coup a le mieux réussi.
column-round = manche
column-game = partie
column-loss = perte
best = meilleur
the-same = égal
review-title = Partie { $game }, place { $seat } ({ $name }) : { $choices }, { $mistakes }.
choice-count = { $count ->
    [one] { $count } vrai choix
   *[other] { $count } vrais choix
}
mistake-count = { $count ->
    [one] { $count } erreur
   *[other] { $count } erreurs
}
accuracy = Précision : { $share }.
review-legend = Les chances de gagner la manche et la partie viennent de ce que savait ce joueur. Une perte se compte en points de chances de gagner la partie.
grade-inaccuracy = Imprécision
grade-mistake = Erreur
grade-blunder = Gaffe
mistake-title = { $number }. { $grade } à la manche { $round }, tour { $turn }
mistake-advice = { $chance } de chances de gagner la manche avec { $played }, le coup joué, et { $best_chance } avec { $best }.
review-good-choices = Meilleurs coups, ou trop proches pour trancher, avec les chances de gagner la manche :
good-choice = Manche { $round }, tour { $turn } : { $play }, { $chance }
retry-by-command = Pour réessayer : `{ command-retry } { $number }`
retry-by-shell = Pour réessayer :
no-round-is-over = Aucune manche n'est encore finie.
review-first = Tapez d'abord `{ command-review }`, pour voir ce qu'il y a à rejouer.
no-such-mistake = Ce numéro n'existe pas : l'analyse compte { $mistakes }.
retry-begins = Vous rejouez la manche à partir de là ; les dominos que vous n'aviez pas vus sont redistribués. Cela ne compte pas, et `{ command-quit }` ramène à votre partie. Voici ce qui y a mené :
retry-ends = Retour à votre partie.
wrote-positions = { $count ->
    [one] { $count } position écrite
   *[other] { $count } positions écrites
} dans { $file }.

## Your record

stats-none = Aucune partie finie n'est encore conservée. `dekabes play` en commence une.
stats-total = Victoires en tout : { $won } sur { $count ->
    [one] { $count } partie
   *[other] { $count } parties
}. Précision : { $accuracy }
stats-left-out = Parties écartées, car vous n'y teniez pas une seule place : { $count }
column-date = date
column-file = fichier
column-mode = mode
column-opponent = adversaire
column-result = résultat
column-rounds = manches
column-accuracy = précision
column-games = parties
column-won = gagnées
column-share = part
column-from = depuis
outcome-won = gagnée
outcome-lost = perdue
outcome-forfeited = forfait
outcome-no-winner = nulle

## Saves and files

say-where-to-save = Dites où : { command-save } FICHIER
save-needs-a-file = L'écran montre la table : nommez un fichier.
save-exists = { $file } existe déjà ; choisissez un autre nom.
save-no-folder = Rien n'est enregistré : le dossier { $folder } n'existe pas.
save-failed = Rien n'est enregistré : { $error }.
save-after-the-game = Une partie en ligne s'enregistre une fois finie.
saved-to = Enregistré dans { $file }.
not-being-saved = Cette partie n'est pas enregistrée : { $error }. `{ command-save } FICHIER` peut la mettre ailleurs.
saved-for-later = Enregistré. `dekabes play --resume` reprend ici.
log-holds-whole-games = Un journal ne garde que des parties entières. Pour y mettre celle-ci, redonnez --log à la reprise.
game-is-kept = La partie est conservée dans { $file }
kept-as-transcript = `dekabes replay` la raconte, et `dekabes review` la note.
kept-from-position = Elle partait d'une position : `dekabes replay` et `dekabes review` ne peuvent pas la lire. `dekabes play --resume FICHIER` la rouvre.
older-save = Pour la partie inachevée précédente : --resume { $file }
save-is-in-use = un autre `dekabes play` a ouvert { $file }. Arrêtez-le, ce qui enregistre la partie, puis relancez cette commande
save-runs-programs = { $file } vient peut-être de quelqu'un d'autre. Cette sauvegarde lancerait ces programmes sur votre ordinateur, depuis le dossier { $folder } :
run-the-programs = Leur faites-vous confiance ? ({ word-yes } ou { word-no })
nothing-was-run = la partie n'a pas été reprise, et aucun programme n'a été lancé
how-to-trust-a-save = Si vous leur faites confiance, lancez cette commande dans un terminal, où la question sera posée, ou déplacez la sauvegarde dans { $folder }
defaults-saved = Les préférences sont enregistrées dans { $file }

## Errors

error = erreur : { $error }
warning = attention : { $message }
cannot-read = impossible de lire { $file } : { $cause }
cannot-write = impossible d'écrire { $file } : { $cause }
cannot-write-in = impossible d'écrire dans { $folder } : { $cause }
cause-not-found = ce fichier ou ce dossier n'existe pas
cause-not-allowed = permission refusée
cause-is-a-folder = c'est un dossier
cause-disk-full = le disque est plein
cause-refused = la connexion a été refusée
cause-timed-out = le délai est dépassé
cause-closed = la connexion a été fermée
file-damaged = { $file } est abîmé, ou n'est pas { $kind } : { $problem }
file-too-new = { $file } est au format { $format }, et ce dekabes lit le format { $newest } ; mettez-le à jour
a-save = une sauvegarde
a-token = une clé
a-visit = un serveur et un nom
save-damaged = { $file } est abîmé : { $problem }
not-a-save = { $file } contient des parties finies, que montre `dekabes replay`
no-game-to-resume = il n'y a aucune partie à reprendre ; `dekabes play` en commence une
no-finished-game = nommez un fichier ; aucune partie de `dekabes play` n'a encore été finie
too-many-players = { $mode } a { $seats } places, et avec vous cela fait { $players } joueurs
mode-is-saved-default = { $error } (ce mode vient de vos préférences)
log-needs-a-file = stdout montre la table : ici, --log demande un fichier
no-log-from-position = un journal ne garde que des parties entières : --log ne peut pas en prendre une qui part d'une position
position-has-other-mode = la position est en { $mode } : --mode { $other } ne peut pas s'appliquer
position-has-other-rules = --rule diffère des règles de la position ; mettez plutôt `; rule KEY=VALUE` dans sa ligne
no-such-game = { $file } n'a pas de partie { $number } : ses parties vont de { $first } à { $last }
no-such-player = { $file } n'a aucune partie de `{ $name }` : ses joueurs sont { $others }
no-such-round = la partie { $game } n'a pas de manche { $round } : elle en a { $rounds }
no-such-seat = { $mode } n'a pas de place { $seat } : ses places vont de 0 à { $last }
several-logs-need-bot = pour analyser plusieurs journaux, nommez un joueur avec --bot NOM
over-page-limit = la page dépasserait la limite de { $megabytes } Mo ; prenez-en moins avec --games, --game ou --round

## Reaching a server

your-name = Votre nom :
name-is-needed = dites qui vous êtes avec --name
server-is-needed = nommez un serveur, sous la forme HÔTE ou HÔTE:PORT
bad-name = un nom compte de 1 à 24 lettres latines, chiffres, espaces, apostrophes, `_`, `-` et `.`, et commence par une lettre ou un chiffre
not-an-address = `{ $typed }` n'est pas de la forme HÔTE ou HÔTE:PORT
cannot-reach = impossible de joindre { $host }:{ $port } : { $why }
not-a-server = { $host }:{ $port } n'est pas un serveur dekabes
server-may-use-tls = { $cause } ; si le serveur utilise TLS, ajoutez --tls ou --tls-ca
server-has-no-tls = il n'utilise pas TLS ; pour s'en passer, ajoutez --insecure
certificate-not-trusted = son certificat n'est pas reconnu ; si le serveur l'a fait lui-même, donnez-le avec --tls-ca
unexpected-answer = le serveur n'a pas répondu à ce qui lui était demandé
connection-lost = La connexion est perdue ; nouvel essai...
not-sent = Rien n'a été envoyé, car la connexion est perdue. Réessayez à son retour.
connection-has-ended = la connexion a pris fin
no-token = vous n'avez pas de clé pour { $name } sur ce serveur
token-not-saved = { $error }. Pour garder votre nom, mettez ceci dans ce fichier : { $line }
token-is-for-other-host = { $refusal }. Vous avez sa clé pour l'adresse { $host }
how-to-move-a-name = Choisissez-en un autre avec --name. Si c'est le vôtre, lancez `dekabes join --transfer` sur l'appareil qui l'a, pour obtenir un code qui l'amène ici.
transfer-code = Le code { $code } permet à un autre appareil d'utiliser le nom { $name }, d'ici { $time }. Lancez-y ceci :
house-rules-need-private = les tables publiques suivent les règles habituelles ; pour vos propres règles, ajoutez --private
no-such-built-in = `{ $typed }` n'est pas un robot du serveur : dites { level-easy }, { level-medium } ou { level-hard }
too-many-fills = { $mode } n'a que { $seats } places, dont la vôtre
clock-is-not-yours = --move-time est sans effet ici : seul l'hôte d'une table privée (--private) choisit son temps
log-needs-a-name = --log récupère les parties d'un seul joueur ; ajoutez --name
fetched-games = { $count ->
    [one] { $count } partie récupérée
   *[other] { $count } parties récupérées
}
server-says = le serveur dit : { $detail }
refusal-name-taken = ce nom est déjà pris
refusal-wrong-code = ce code est faux, ou n'est plus valable
refusal-seat-taken = cette place est prise, ou la table est pleine
refusal-in-game = finissez d'abord votre partie
refusal-not-ready = la table n'est pas complète, ou quelqu'un n'a pas encore accepté
refusal-unseated = vous n'avez plus de place à cette table
refusal-abandoned = la partie a été arrêtée, car tout le monde l'avait quittée
refusal-clock-too-long = ce temps dépasse ce que permet le serveur
refusal-too-fast = ce message n'est pas parti ; attendez un instant entre deux messages
refusal-idle = le serveur a fermé une connexion restée trop longtemps muette
refusal-replaced = ce nom s'est connecté ailleurs
refusal-limit = une limite du serveur est atteinte ({ $detail })
refusal-server-failed = le serveur a eu une panne ({ $detail })

## The lobby

in-the-queue = Dans la file de { $mode } : { $count } sur { $seats } joueurs.
players-here = Joueurs présents : { $count } sur { $seats }.
while-you-wait = En attendant : `{ command-who }`, `{ command-ladder }`, `{ command-queue }`, `{ command-fill }` ou `{ command-help }`.
table-code = Code de la table : { $code }
table-link = Dans un navigateur : { $link }
table-stands = La table reste ouverte 30 jours. Pour y revenir :
how-to-open-a-table = Demandez-en un nouveau, ou ouvrez votre propre table :
invitation = Vos amis rejoignent cette table de { $mode } avec :
invitation-on-this-machine = Sur cette machine, vos amis rejoignent cette table de { $mode } avec :
invitation-needs-certificate = Il leur faut une copie de { $file }.
seats = Places : { $seats }.
free-seat = (libre)
left-the-table = { $names } { $count ->
    [one] a quitté
   *[other] ont quitté
} la table. Attendez quelqu'un d'autre, ou tapez `{ command-fill }` ou `{ command-quit }`.
waiting-for-rematch = On attend { $names }.
table-clock = Chaque coup peut prendre { $time }.
table-has-no-clock = Il n'y a pas de pendule, mais le serveur attend un coup { $time } au plus.
table-has-cover = Un robot remplace quiconque tarde ou s'absente.
table-has-no-cover = Quiconque tarde ou s'absente perd par forfait.
who-online = En ligne : { $count }
who-waiting = En attente : { $names }
who-at-tables = À des tables privées : { $names }
who-playing = En jeu : { $names }
queues = Les files ; `{ command-queue } MODE` vous met dans l'une d'elles :
queue-length = { $mode } : { $waiting } sur { $seats }
not-a-mode = `{ $typed }` n'est pas un mode : dites { $modes }.
how-to-fill = Tapez `{ command-fill }`, avec un numéro de place ou { level-easy }, { level-medium } ou { level-hard } si vous voulez.
only-the-host = Seul l'hôte peut faire cela.
how-to-free = Tapez `{ command-free }` avec un numéro de place.
how-to-swap = Tapez `{ command-swap }` avec deux numéros de place. En équipes, 0 et 2 sont partenaires, ainsi que 1 et 3.
how-to-sit = Tapez `{ command-sit }` seul, ou avec le numéro d'une place libre.
only-at-a-private-table = Cela ne marche qu'à une table privée.
seats-are-free = Toutes les places doivent être prises pour commencer.
host-can-start = Tout le monde est là. On attend que { $name } commence.
    .you = Tout le monde est là. `{ command-start }` lance la partie ; `{ command-swap }` et `{ command-free }` changent les places.
is-the-host = { $name } est maintenant l'hôte.
    .you = Vous êtes maintenant l'hôte.
is-watching = { $name } regarde.
    .you = Vous regardez. `{ command-say }` parle à la table, et `{ command-sit }` prend une place libre.
you-are-watching = Vous ne faites que regarder.
leaving-queue-for-built-ins = Vous quittez la file, pour une partie non classée avec des robots.
finish-your-game-first = Finissez d'abord votre partie.
ladder-is-empty = Aucune partie classée n'a encore été jouée.
column-rating = cote
column-wins = victoires
column-dekabes = dekabès
column-best-streak = meilleure série

## An online game

ratings = Cotes : { $ratings }
unrated = (sans cote)
your-turn = À vous de jouer.
your-turn-with-time = À vous de jouer. Vous avez { $time }.
warning-of-forfeit = Il vous reste { $time } avant de perdre par forfait.
warning-of-cover = Il vous reste { $time } avant qu'un robot joue pour vous.
waiting-for = On attend { $name }...
cover-begins = Un robot joue pour { $name } jusqu'à son retour.
    .you = Un robot joue pour vous. Appuyez sur Entrée pour reprendre votre place.
cover-ends = { $name } a repris sa place.
    .you = Vous avez repris votre place.
is-back = { $name } est de retour.
is-gone = { $name } n'est plus là.
is-gone-with-grace = { $name } n'est plus là, et a { $time } pour revenir.
is-paused = La partie attend le retour de tout le monde.
    .you = La partie attend le retour de tout le monde. `{ command-start }` fait jouer un robot pour les absents.
you-have-your-seat-back = Vous avez retrouvé votre place.
you-will-resign = Vous abandonnerez quand ce sera votre tour.
seat-is-kept = Votre place est gardée { $time }. Reconnectez-vous pour continuer, ou vous perdrez par forfait.
seat-is-covered = Votre place est gardée, et un robot vous remplace. `dekabes join` vous la rend.
missed-and-won = La partie { $game } s'est finie en votre absence. Vous avez gagné.
missed-and-forfeited = La partie { $game } s'est finie en votre absence. Vous avez perdu par forfait.
missed-and-did-not-win = La partie { $game } s'est finie en votre absence. Vous n'avez pas gagné.
game-was-abandoned = Tout le monde avait quitté la partie { $game } : elle a été arrêtée sans être conservée.
game-is-gone = Cette partie est finie. Si elle est allée à son terme, `dekabes ladder --name` la récupère ; sinon, elle ne compte pas.
new-rating = Cote en { $mode } : { $rating } +/- { $uncertainty } ; victoires : { $wins } sur { $games }.
your-rating = Votre cote : { $rating } ±{ $uncertainty } ; victoires : { $wins } sur { $games }.
rating-change = Cette partie : { $change }.
tally = Parties gagnées à cette table : { $tally }.

## Chat

phrase-hello = Bonjour !
phrase-good-luck = Bonne chance !
phrase-well-played = Bien joué !
phrase-oops = Oups !
phrase-thanks = Merci !
phrase-good-game = Belle partie !
phrases-only = Une table publique n'a que des phrases toutes faites. `{ command-say } 1` envoie la première :
phrases-or-text = `{ command-say } TEXTE` envoie ce que vous voulez, et `{ command-say } 1` la première de ces phrases :
chat-too-long = Ce message n'est pas parti : il faut { $most } caractères au plus.
nobody-to-talk-to = Vous pourrez parler une fois à table.
chat-muted = Les messages sont masqués. `{ command-unmute }` les affiche de nouveau.
chat-unmuted = Les messages sont affichés.
player-muted = Les messages de { $name } sont masqués.
silent-player-muted = Personne du nom de { $name } n'a encore parlé. Les messages de ce nom seront masqués.
player-unmuted = Les messages de { $name } sont affichés.

## The replay page

first-games-of-log = Parties de ce journal sur cette page : { $limit } sur { $all }, à partir de la première.
first-games-of-player = Parties de { $name } sur cette page : { $limit } sur { $all }, à partir de la première.
page-replay-title = Dekabès : revoir la partie
page-needs-script = Cette page a besoin de JavaScript.
page-game-picker = Partie
page-round-picker = Manche
page-view-picker = Mains visibles
page-game = Partie { $game } : { $players }
page-round = Manche { $round }
page-seat = Place { $seat } : { $name }
page-all-hands = Toutes les mains
page-no-round = Il n'y a aucune manche à montrer.
page-streaks = Séries
page-streak = Série de { $streak } sur { $target }
page-line = Dominos posés
page-hidden-tile = domino caché
page-open-end = Un bout qui porte le { $number }
page-legend = Victoires de suite : il en faut { $target }.
page-victory = { victory-cry }
page-how-to-play = Comment jouer
page-no-such-game = Cette page ne contient pas la partie { $game }. Choisissez-en une ci-dessus.
page-no-such-round = Cette page ne contient pas la manche { $round } de la partie { $game }. Choisissez une partie ci-dessus.
page-stake = Enjeu ×{ $stake }
page-boneyard = Pioche : { $tiles }
page-weight = poids { $weight }
page-did-draw = pioche
page-did-pass = passe
page-did-forfeit = forfait
page-result-domino = Domino !
page-result-dekabes = Dekabès !
page-result-blocked = Bloqué
page-result-tie = Manche nulle
page-watch = Voir la manche
page-play = Lecture
page-pause = Pause
page-play-or-pause = Lecture ou pause
page-step-back = Reculer d'un pas
page-step-forward = Avancer d'un pas
page-scrubber = Étape de la manche
page-step = Étape { $step } sur { $steps }
page-speed = Vitesse
page-sound = Son
page-space = Espace
page-home = Début
page-end = Fin
page-key-play = lecture
page-key-step = pas à pas
page-key-ends = donne, résultat
page-key-rounds = manche précédente, suivante
page-key-sound = son
only-game-is-torn = cette partie est tronquée ; il n'y a donc rien à montrer
last-game-is-torn = La dernière partie du journal est tronquée ; elle est donc omise.
games-from-one = Parties sur cette page : { $limit } sur { $all }, à partir de la partie { $game }.
how-to-get-more-games = Pour en voir plus, lancez `dekabes replay` avec --games N, ou avec --game N pour partir d'une autre.
page-game-with-winner = Partie { $game } : ★ { $winner } ({ $players })
page-tiles-held = Dominos cachés : { $tiles }
page-link-to-position = Copier un lien vers cette position
page-link-copied = Le lien est copié.
page-link-is-in-address-bar = Le lien vers cette position est dans la barre d'adresse.

## The live page

page-tagline = Les dominos double-six d'Haïti, entre amis ou contre l'ordinateur.
page-hello = Bonjour, { $name } !
page-invited = Un ami vous a gardé une place.
page-your-name = Votre nom
page-name-first = Tapez d'abord un nom.
page-name-taken = Ce nom est déjà pris. Choisissez-en un autre ou, si c'est le vôtre, amenez-le ici avec « { page-other-device } ».
page-join-friend = Rejoindre la table
page-watch-table = Regarder
page-back-to-table = Retour à votre table
page-go-on = Continuer sans eux
page-have-code = J'ai un code
page-table-code = Le code de la table
page-find-table = Trouver la table
page-code-is = Ou donnez-leur le code { $code }
page-mode = Jeu
page-mode-teams = Équipes, 2 contre 2
page-mode-draw = À deux, avec pioche
page-mode-block7 = À deux, 7 dominos
page-mode-block14 = À deux, 14 dominos
page-mode-three = À trois
page-mode-cutthroat = À quatre, chacun pour soi
page-level = Ordinateur
page-level-easy = { level-easy }
page-level-medium = { level-medium }
page-level-hard = { level-hard }
page-play-solo = Jouer contre l'ordinateur
page-play-public = Trouver une table publique
page-play-private = Ouvrir une table entre amis
page-ladder = Classement
page-past-games = Vos parties
page-other-device = Autre appareil
page-language = Langue
page-menu = Menu
page-close = Fermer
page-loading = Un instant…
page-speed-slow = lente
page-speed-usual = normale
page-speed-fast = rapide
page-rules = Règles
page-keys = Clavier : ← → et Entrée choisissent un domino, ou tapez ses deux chiffres. ← → ou un chiffre choisissent ensuite le bout. M active ou coupe le son.
page-clock = Temps par coup
page-clock-usual = habituel
page-clock-none = sans pendule
page-cover = L'ordinateur remplace quiconque tarde ou s'absente
page-house-rules = Règles de la maison
page-rule-target = Série qui l'emporte
page-rule-opener = Qui ouvre une manche
page-opener-heaviest = le plus gros double
page-opener-winner = le dernier gagnant
page-rule-dekabes = Un dekabès compte double
page-dekabes-any = toujours
page-dekabes-distinct = seulement sur deux bouts différents
page-dekabes-off = jamais
page-rule-team-block = En équipes, une manche bloquée va à
page-block-hand = la main la plus légère
page-block-team = l'équipe la plus légère
page-rule-ties = Après une manche nulle, l'enjeu
page-ties-double = vaut 2
page-ties-stack = monte de 1
page-open-table = Ouvrir la table
page-private-table = Table privée : { $mode }
page-public-table = Table publique : { $mode }
page-invitation = Envoyez ce lien à vos amis
page-share = Partager
page-copy-the-link = Le lien est sélectionné : copiez-le, puis envoyez-le.
page-seats = Places ; les partenaires ont la même couleur
page-free-seat = Libre
page-you = { you }
page-partner = { role-partner }
page-covered = { you-are-covered }
page-not-you = Changer de nom
page-not-now = Pas maintenant
page-invitation-costs = Pour le rejoindre maintenant, vous abandonnez cette partie.
page-link-is-dead = Cette table est fermée, ou son code est faux. Demandez un nouveau lien, ou ouvrez une nouvelle table.
page-table-is-full = Cette table est complète, mais vous pouvez regarder et discuter.
page-has-left = { $name } a quitté la table.
page-keys-online = C ouvre les messages.
page-keys-offline = H donne un conseil, et U annule un coup.
page-sit-here = S'asseoir
page-add-bot = Ordinateur
page-host = hôte
page-free-the-seat = Retirer
page-make-partner = Avec moi
page-start = Commencer la partie
page-to-seats = Places
page-last-game = Feuille de la dernière partie
page-host-can-start = On attend que { $name } commence.
page-game-in-progress = Une partie est en cours.
page-watchers = Spectateurs : { $names }.
page-unseated = { refusal-unseated }.
page-leave = Quitter
page-rematch = Revanche
page-another-game = Autre partie
page-your-turn = À vous
page-turn-of = Au tour de { $name }
page-you-can-play = Vous pouvez jouer { $tiles }.
page-which-end = Sur le { $left } ou sur le { $right } ?
page-on-number = Sur le { $number }
page-which-tile = Quel domino sur le { $number } ?
page-no-tile-fits = Vous n'avez aucun domino avec un { $number }.
page-not-in-hand = { $tile } n'est pas dans votre main.
page-not-your-turn = { not-your-turn }
page-score-sheet = Feuille de score
page-sheet-legend = Une manche gagnée allonge la série de son camp, et met fin aux autres. Une série de { $target } l'emporte.
page-sheet-is-empty = { no-round-is-over }
page-time-left = Temps restant
page-time-is-short = Secondes restantes : { $seconds }.
page-next-round = Manche suivante
page-seat-covered = remplacé
page-seat-gone = absent
you-are-covered = L'ordinateur joue pour vous.
page-take-seat-back = Je suis là
page-pass-the-device = Passez l'appareil à { $name }.
page-i-am = Je suis { $name }
page-resign = Abandonner
page-really-resign = Abandonner cette partie ?
page-play-on = Continuer
page-will-resign = { you-will-resign }
page-hint = Conseil
page-undo = Annuler
page-review = Analyse
page-thinking = L'expert examine vos coups…
page-good-choices = { review-good-choices }
page-chat = Messages
page-message = Votre message
page-send = Envoyer
page-mute-chat = Masquer les messages des autres
page-phrase-hello = { phrase-hello }
page-phrase-good-luck = { phrase-good-luck }
page-phrase-well-played = { phrase-well-played }
page-phrase-oops = { phrase-oops }
page-phrase-thanks = { phrase-thanks }
page-phrase-good-game = { phrase-good-game }
page-column-player = joueur
page-column-rating = { column-rating }
page-column-wins = { column-wins }
page-bot-named = { $name } ({ a-bot })
page-ladder-is-empty = { ladder-is-empty }
page-past-game = Partie { $game } : { $outcome } (manches gagnées : { $rounds })
page-no-past-games = Vous n'avez encore fini aucune partie ici.
page-older-games = Parties plus anciennes
page-no-older-games = Il n'y en a pas de plus anciennes.
page-transfer-code = Pour être aussi { $name } sur un autre appareil, tapez-y ce nom et ce code d'ici { $minutes } minutes.
page-how-to-claim = Pour amener un nom sur cet appareil, obtenez un code sur celui qui l'a. S'il est perdu, demandez-en un à qui tient ce serveur.
page-code = Code
page-claim = Utiliser ce nom ici
page-elsewhere-title = Ouvert ailleurs
page-elsewhere = Vous jouez maintenant dans un autre onglet ou sur un autre appareil. Votre place vous a suivi.
page-continue-here = Jouer plutôt ici
page-connection-lost = { connection-lost }
page-no-connection = Le serveur est injoignable.
page-game-has-stopped = Le jeu s'est arrêté. `dekabes play --resume --web` le reprend ici, à une nouvelle adresse.
page-wrong-key = Ouvrez l'adresse entière qu'a affichée `dekabes play --web`.
