#include "present/shader/spirv/report.hpp"

#include "present/shader/spirv/validate.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

namespace transom::present {
namespace {

constexpr std::size_t most_reported = 50000;

constexpr std::string_view style = R"(
:root { color-scheme: light dark; font: 15px system-ui, sans-serif }
body { margin: 2em }
table { border-collapse: collapse }
#passes th, #passes td { padding: .15em .8em; text-align: right }
#passes :is(th, td):nth-child(2) { text-align: left }
section { content-visibility: auto; contain-intrinsic-size: auto 100em }
section table { width: 100%; table-layout: fixed; font: 12px ui-monospace, monospace }
section th { text-align: left; padding: .4em .6em; background: #8882 }
section td { white-space: pre-wrap; overflow-wrap: anywhere; vertical-align: top; padding: 0 .6em }
section td + td { border-left: 1px solid #8886 }
section a { text-decoration: none }
.gone { background: #f443 }
.new { background: #2b53 }
:target:is(b) { background: gold; color: black; scroll-margin: 30vh }
)";

using Lines = std::vector<std::string>;

void append_escaped(std::string& html, std::string_view text) {
    for (const char letter : text) {
        const bool is_control = static_cast<unsigned char>(letter) < ' ' && letter != '\n';
        if (is_control || std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
            html += fmt::format("&#{};", is_control ? 0x2400 + letter : int{letter});
        } else {
            html += letter;
        }
    }
}

/// The length of the quoted string at the start of the text.
std::size_t quoted_length(std::string_view text) {
    std::size_t at = 1;
    while (at < text.size() && text[at] != '"') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, text.size());
}

/// The disassembly, split into instructions. A line break inside a string does not end one.
Lines lines_of(const Words& words) {
    const std::string text = disassemble(words);
    Lines lines;
    for (std::size_t at = 0, start = 0; at < text.size();) {
        if (text[at] == '\n') {
            lines.push_back(text.substr(start, at - start));
            start = at + 1;
        }
        at += text[at] == '"' ? quoted_length(std::string_view(text).substr(at)) : 1;
    }
    return lines;
}

/// Appends an instruction as HTML, with each id linked to its definition. The anchors of one
/// listing start with `prefix`.
void describe_instruction(std::string& html, std::string_view line, const std::string& prefix) {
    for (std::size_t at = 0, length = 0; at < line.size(); at += length) {
        const std::string_view rest = line.substr(at);
        length = rest[0] == '"' ? quoted_length(rest) : std::min(rest.find(' ', 1), rest.size());
        length = rest[0] == ' ' ? 1 : length;
        const std::string_view word = rest.substr(0, length);
        const bool is_id = word[0] == '%' && std::ranges::all_of(word.substr(1), [](char letter) {
                               return letter == '_' || (letter > 0 && std::isalnum(letter) != 0);
                           });
        if (!is_id) {
            append_escaped(html, word);
        } else if (at == 0) {
            html += fmt::format(R"(<b id="{}{}">{}</b>)", prefix, word.substr(1), word);
        } else {
            html += fmt::format(R"(<a href="#{}{}">{}</a>)", prefix, word.substr(1), word);
        }
    }
}

using Pair = std::pair<std::size_t, std::size_t>;

/// Matches lines as patience diff does: among the lines that occur exactly once on each side, finds
/// the longest sequence that is in the same order on both. The last pair is the ends of both sides.
std::vector<Pair> find_anchors(const Lines& before, const Lines& after) {
    // For each line: its count before, its count after, and its index after.
    std::unordered_map<std::string_view, std::array<std::size_t, 3>> seen;
    for (const std::string& line : before) {
        ++seen[line][0];
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
        ++seen[after[index]][1];
        seen[after[index]][2] = index;
    }
    std::vector<Pair> pairs;
    std::vector<std::size_t> previous;
    std::vector<std::size_t> tails;
    for (std::size_t index = 0; index < before.size(); ++index) {
        if (const auto [left, right, place] = seen[before[index]]; left == 1 && right == 1) {
            const auto tail = std::ranges::lower_bound(
                tails, place, {}, [&](std::size_t pair) { return pairs[pair].second; });
            previous.push_back(tail == tails.begin() ? SIZE_MAX : tail[-1]);
            (tail == tails.end() ? tails.emplace_back() : *tail) = pairs.size();
            pairs.emplace_back(index, place);
        }
    }
    std::vector<Pair> anchors = {{before.size(), after.size()}};
    for (std::size_t at = tails.empty() ? SIZE_MAX : tails.back(); at != SIZE_MAX;
         at = previous[at]) {
        anchors.push_back(pairs[at]);
    }
    std::ranges::reverse(anchors);
    return anchors;
}

/// Appends the rows of a side-by-side diff.
void append_comparison(std::string& html, const Lines& before, const Lines& after,
                       std::size_t pass) {
    const std::string prefixes[] = {fmt::format("b{}-", pass), fmt::format("a{}-", pass)};
    const auto row = [&](const std::string* left, const std::string* right) {
        const bool same = left != nullptr && right != nullptr && *left == *right;
        html += left == nullptr || same ? "<tr><td>" : R"(<tr><td class="gone">)";
        describe_instruction(html, left != nullptr ? *left : "", prefixes[0]);
        html += right == nullptr || same ? "<td>" : R"(<td class="new">)";
        describe_instruction(html, right != nullptr ? *right : "", prefixes[1]);
        html += '\n';
    };
    std::size_t left = 0;
    std::size_t right = 0;
    for (const auto& [left_end, right_end] : find_anchors(before, after)) {
        std::size_t alike = 0;
        while (left + alike < left_end && right + alike < right_end &&
               before[left_end - alike - 1] == after[right_end - alike - 1]) {
            ++alike;
        }
        while (left + alike < left_end || right + alike < right_end) {
            const std::string* old = left + alike < left_end ? &before[left++] : nullptr;
            row(old, right + alike < right_end ? &after[right++] : nullptr);
        }
        for (; left <= left_end && left < before.size(); ++left, ++right) {
            row(&before[left], &after[right]);
        }
    }
}

} // namespace

std::string pass_report(const std::string& name, const std::vector<PassResult>& log) {
    std::string title;
    append_escaped(title, name);
    std::string summary;
    std::string sections;
    Lines before = lines_of(log.front().words);
    double seconds = 0;
    for (std::size_t pass = 1; pass < log.size(); ++pass) {
        Lines after = lines_of(log[pass].words);
        if (std::max(before.size(), after.size()) > most_reported) {
            throw Error(fmt::format("{}: it comes to {} instructions, and a report shows at most "
                                    "{}; build it without one",
                                    name, std::max(before.size(), after.size()), most_reported));
        }
        seconds += log[pass].seconds;
        summary +=
            fmt::format("<tr><td>{0}<td><a href=\"#pass{0}\">{1}</a><td>{2}<td>{3}<td>{4:.2f}"
                        "<td>{5}\n",
                        pass, log[pass].name, before.size(), after.size(), 1e3 * log[pass].seconds,
                        before == after ? "no change" : "");
        sections += fmt::format(
            "<section id=\"pass{0}\"><details{1}><summary><strong>{0}. {2}</strong>: {3:.2f} ms{4}"
            "</summary><table><tr><th>Before: {5} instructions<th>After: {6} instructions\n",
            pass, before == after ? "" : " open", log[pass].name, 1e3 * log[pass].seconds,
            before == after ? ", no change" : "", before.size(), after.size());
        append_comparison(sections, before, after, pass);
        sections += "</table></details></section>\n";
        before = std::move(after);
    }
    return fmt::format(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{0}: optimiser passes"
        "</title><style>{1}</style>\n<h1>{0}</h1><p>{2} instructions became {3} in {4:.1f} ms. "
        "Each "
        "pass ran by itself, so its time includes reading and writing the module.</p>\n"
        "<table "
        "id=\"passes\"><tr><th><th>Pass<th>Before<th>After<th>ms<th>\n{5}</table>\n{6}</html>\n",
        title, style, count_instructions(log.front().words), before.size(), 1e3 * seconds, summary,
        sections);
}

} // namespace transom::present
