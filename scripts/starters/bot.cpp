// A Dekabès bot, in C++17. Make `score` smarter, then see if it helped:
//
//     c++ -std=c++17 -O2 -o bot bot.cpp
//     dekabes check ./bot
//     dekabes match ./bot greedy --games 1000

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

// A JSON value. Read it like turn["legal"][0]["tile"][1].number(), and loop over an array's `items`.
struct Json {
    std::string text;  // Of a string (with its escapes left in), a number, true, false or null.
    std::vector<Json> items;
    std::vector<std::string> keys;  // Of an object, one for each item.

    double number() const { return std::strtod(text.c_str(), nullptr); }

    const Json& operator[](std::size_t index) const { return items.at(index); }

    const Json& operator[](const std::string& key) const {
        for (std::size_t index = 0; index < keys.size(); index++) {
            if (keys[index] == key) return items[index];
        }
        throw std::out_of_range("no field " + key);
    }
};

// An option: try another value with --set DOUBLE=8, or let `dekabes tune` find one.
static int double_bonus = 0;

// The turn has hand, ends, history, hand_sizes, lacks and more.
// To debug, write to std::cerr and run with --trace: std::cout is for the referee.
static double score([[maybe_unused]] const Json& turn, const Json& move) {
    const double high = move["tile"][0].number(), low = move["tile"][1].number();
    return high + low + (high == low ? double_bonus : 0);
}

// Returns one entry of turn["legal"].
static const Json& choose(const Json& turn) {
    const Json* best = &turn["legal"][0];
    for (const Json& move : turn["legal"].items) {
        if (score(turn, move) > score(turn, *best)) best = &move;
    }
    return *best;
}

// The next character that is not a space or a separator. The referee's JSON is valid, so those need no checking.
static char peek(const std::string& line, std::size_t& at) {
    at = line.find_first_not_of(" \t\r,:", at);
    return line.at(at);
}

static Json parse(const std::string& line, std::size_t& at) {
    Json value;
    const char first = peek(line, at);
    const std::size_t start = at++;
    if (first == '{' || first == '[') {
        while (peek(line, at) != (first == '{' ? '}' : ']')) {
            if (first == '{') value.keys.push_back(parse(line, at).text);
            value.items.push_back(parse(line, at));
        }
        at++;
    } else if (first == '"') {
        while (line.at(at) != '"') at += line[at] == '\\' ? 2 : 1;
        value.text = line.substr(start + 1, at++ - start - 1);
    } else {
        at = line.find_first_of(" \t\r,]}", at);
        value.text = line.substr(start, at - start);
    }
    return value;
}

static std::string reply(const Json& turn) {
    const Json& move = choose(turn);
    return R"({"id":)" + turn["id"].text + R"(,"tile":[)" + move["tile"][0].text + ',' + move["tile"][1].text +
           R"(],"end":")" + move["end"].text + R"("})";
}

int main(int count, char** arguments) {
    // With --batch it gets many games' turns at once, with no history: much faster.
    // Use that only while the bot remembers nothing from one turn to the next.
    const char* speed = count > 1 && arguments[1] == std::string("--batch") ? R"(,"batch":256,"history":false)" : "";
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        std::size_t at = 0;
        const Json message = parse(line, at);
        const std::string& type = message["type"].text;
        // std::endl flushes. Without that, the referee would wait for a line that is still in our buffer.
        if (type == "hello") {
            std::cout << R"({"type":"ready","options":{"DOUBLE":)" << double_bonus << '}' << speed << '}' << std::endl;
        } else if (type == "options") {
            double_bonus = static_cast<int>(message["options"]["DOUBLE"].number());
        } else if (type == "turn") {
            std::cout << reply(message) << std::endl;
        } else if (type == "turns") {
            std::string moves;
            for (const Json& turn : message["turns"].items) moves += (moves.empty() ? "" : ",") + reply(turn);
            std::cout << R"({"moves":[)" << moves << "]}" << std::endl;
        }
        // Any other type of message needs no answer.
    }
}
