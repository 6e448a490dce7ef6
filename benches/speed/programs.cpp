// What one would write by hand for the programs and the outcomes in workloads.rs.
// `programs NAME` prints the words of `sgl eval --format plain`.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

using Numbers = std::vector<int>;

struct HashOfNumbers {
    size_t operator()(const Numbers& numbers) const {
        size_t hash = numbers.size();
        for (int number : numbers) hash = hash * 1000003 ^ number;
        return hash;
    }
};

// The values of a position's options, all of which are below 64 here.
struct Reached {
    uint64_t bits = 0;
    void add(int value) { bits |= uint64_t{1} << value; }
    int mex() const { return __builtin_ctzll(~bits); }
};

int piles(Numbers sizes) {
    static std::unordered_map<Numbers, int, HashOfNumbers> known;
    std::sort(sizes.begin(), sizes.end());
    if (auto found = known.find(sizes); found != known.end()) return found->second;
    Reached reached;
    Numbers lowered;
    for (size_t pile = 0; pile < sizes.size(); ++pile) {
        if (sizes[pile] > 1) lowered.push_back(sizes[pile] - 1);
        for (int part = 1; part <= sizes[pile] / 2; ++part) {
            Numbers split = sizes;
            split[pile] -= part;
            split.push_back(part);
            reached.add(piles(std::move(split)));
        }
    }
    if (!sizes.empty()) reached.add(piles(std::move(lowered)));
    return known[sizes] = reached.mex();
}

int flip(std::string& row) {
    static std::unordered_map<std::string, int> known;
    if (auto found = known.find(row); found != known.end()) return found->second;
    Reached reached;
    for (size_t at = 0; at + 1 < row.size(); ++at) {
        if (row[at] != '+' || row[at + 1] != '+') continue;
        row[at] = row[at + 1] = '-';
        reached.add(flip(row));
        row[at] = row[at + 1] = '+';
    }
    return known[row] = reached.mex();
}

int knight(int x, int y, int seen) {
    static std::unordered_map<int, int> known;
    const int key = seen * 25 + 5 * x + y;
    if (auto found = known.find(key); found != known.end()) return found->second;
    Reached reached;
    for (auto [dx, dy] : {std::pair{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}) {
        const int to_x = x + dx, to_y = y + dy;
        if (to_x < 0 || to_x >= 5 || to_y < 0 || to_y >= 5) continue;
        const int bit = 1 << (5 * to_x + to_y);
        if (!(seen & bit)) reached.add(knight(to_x, to_y, seen | bit));
    }
    return known[key] = reached.mex();
}

void edge_list() {
    const long vertices = 500000;
    std::vector<Numbers> targets(vertices);
    for (long from = 1; from < vertices; ++from)
        for (long k = 2; k < 6; ++k) targets[from].push_back(from * k % 1009 * from / 1010);
    Numbers sg(vertices);
    long total = 0;
    for (long from = 0; from < vertices; ++from) {
        Reached reached;
        for (int to : targets[from]) reached.add(sg[to]);
        total += sg[from] = reached.mex();
    }
    std::printf("%ld\n", total);
}

void triples() {
    Numbers sg(1800);
    for (int n = 0; n < 1800; ++n) {
        Reached reached;
        for (int root = 1; root * root <= n; ++root) reached.add(sg[n - root * root]);
        sg[n] = reached.mex();
    }
    long lost = 0;
    for (int a = 0; a < 900; ++a)
        for (int b = 0; b <= a; ++b)
            for (int c = 0; c < 900; ++c) lost += (sg[a] ^ sg[b] ^ sg[c + a]) == 0;
    std::printf("%ld\n", lost);
}

int common(int i, int j) {
    static std::unordered_map<int, int> known;
    auto letter = [](long at, long key) { return at * at * key % 1009 % 4; };
    if (i == 0 || j == 0) return 0;
    if (auto found = known.find(i * 4096 + j); found != known.end()) return found->second;
    const int length = letter(i, 3) == letter(j, 7) ? common(i - 1, j - 1) + 1 : std::max(common(i - 1, j), common(i, j - 1));
    return known[i * 4096 + j] = length;
}

void collatz() {
    int longest = 0;
    for (long start = 1; start < 1000000; ++start) {
        int steps = 0;
        for (long n = start; n != 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        longest = std::max(longest, steps);
    }
    std::printf("%d\n", longest);
}

void triangulars() {
    const int last = 20000000;
    std::vector<bool> is_won(last + 1);
    for (int heap = 0; heap <= last; ++heap) {
        if (is_won[heap]) continue;
        std::printf("%d\n", heap);
        for (int step = 1, above = heap + 1; above <= last; above += ++step) is_won[above] = true;
    }
}

// A line is used up once it has a lost cell.
void three_heaps() {
    const int side = 500;
    std::vector<char> along_a(side * side), along_b(side * side), along_c(side * side), diagonal(4 * side * side);
    for (int a = 0; a < side; ++a)
        for (int b = 0; b < side; ++b)
            for (int c = 0; c < side && !along_c[a * side + b]; ++c) {
                char& slanted = diagonal[(b - a + side) * 2 * side + c - a + side];
                if (along_a[b * side + c] || along_b[a * side + c] || slanted) continue;
                along_a[b * side + c] = along_b[a * side + c] = along_c[a * side + b] = slanted = 1;
                std::printf("%d %d %d\n", a, b, c);
            }
}

bool coins_win(Numbers row) {
    static std::unordered_map<Numbers, bool, HashOfNumbers> known;
    std::sort(row.begin(), row.end());
    if (auto found = known.find(row); found != known.end()) return found->second;
    bool wins = false;
    for (size_t coin = 0; coin < row.size() && !wins; ++coin)
        for (int cell = 0; cell < row[coin] && !wins; ++cell) {
            if (std::count(row.begin(), row.end(), cell)) continue;
            Numbers next = row;
            next[coin] = cell;
            wins = !coins_win(std::move(next));
        }
    return known[row] = wins;
}

void coins() {
    int won = 0;
    for (int a = 0; a < 128; ++a)
        for (int b = 0; b < a; ++b)
            for (int c = 0; c < b; ++c) won += coins_win({a, b, c});
    std::printf("%d\n", won);
}

void ring() {
    const long size = 2000000;
    std::vector<Numbers> sources(size);
    Numbers unrefuted(size), decided;
    std::vector<char> is_won(size), is_lost(size);
    for (long n = 0; n < size; ++n) {
        if (n % 11 == 0) {
            is_lost[n] = true;
            decided.push_back(n);
            continue;
        }
        for (long to : {(2 * n + 1) % size, (n * n + 3) % size, n / 3}) sources[to].push_back(n);
        unrefuted[n] = 3;
    }
    while (!decided.empty()) {
        const int to = decided.back();
        decided.pop_back();
        for (int from : sources[to]) {
            if (is_won[from] || is_lost[from] || (is_won[to] && --unrefuted[from] > 0)) continue;
            (is_lost[to] ? is_won : is_lost)[from] = true;
            decided.push_back(from);
        }
    }
    for (long n = 0; n < size; ++n)
        if (is_lost[n]) std::printf("%ld\n", n);
}

}  // namespace

int main(int argc, char** argv) {
    std::string pluses(28, '+');
    const std::map<std::string, std::function<void()>> programs = {
        {"bulgarian", [] { std::printf("%d\n", piles({46})); }},
        {"flip", [&] { std::printf("%d\n", flip(pluses)); }},
        {"knight", [] {
             for (int x = 0; x < 3; ++x)
                 for (int y = 0; y <= x; ++y) std::printf("%d\n", knight(x, y, 1 << (5 * x + y)));
         }},
        {"edge-list", edge_list},
        {"triples", triples},
        {"subsequence", [] { std::printf("%d\n", common(2500, 2500)); }},
        {"collatz", collatz},
        {"triangulars", triangulars},
        {"three-heaps", three_heaps},
        {"coins", coins},
        {"ring", ring},
    };
    if (argc != 2 || !programs.count(argv[1])) return 2;
    programs.at(argv[1])();
}
