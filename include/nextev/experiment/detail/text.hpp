// The text of an experiment's report and CSV, which is the same in every locale.
#pragma once

#include <algorithm>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace nextev::detail {

inline std::string with_digits(double number, int digits) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(digits);
    text << number;
    return text.str();
}

// A name as a field of RFC 4180. An apostrophe keeps a spreadsheet from taking it for a formula.
inline std::string csv_field(std::string name) {
    const std::size_t start = name.find_first_not_of(" \t\r\n");
    if (start != name.npos && name.find_first_of("=+-@") == start) name.insert(0, 1, '\'');
    // In many countries a spreadsheet splits at semicolons.
    if (name.find_first_of(",;\"\t\r\n") == name.npos) return name;
    std::string field = "\"";
    for (const char it : name) field.append(it == '"' ? 2 : 1, it);
    return field + '"';
}

inline std::string on_one_line(std::string text) {
    const auto is_control = [](unsigned char it) { return it < ' ' || it == 0x7F; };
    std::replace_if(text.begin(), text.end(), is_control, ' ');
    return text;
}

// Counts the characters of UTF-8.
inline std::size_t width_of(const std::string &text) {
    const auto starts_character = [](unsigned char it) { return (it & 0xC0) != 0x80; };
    return std::size_t(std::count_if(text.begin(), text.end(), starts_character));
}

// The first column is set to the left, and the others to the right. All rows are equally long.
inline std::string in_columns(const std::vector<std::vector<std::string>> &rows) {
    std::vector<std::size_t> widths(rows.front().size());
    for (const auto &row : rows)
        for (std::size_t i = 0; i < row.size(); i++)
            widths[i] = (std::max)(widths[i], width_of(row[i]));
    std::string text;
    for (const auto &row : rows) {
        text += row[0];
        text.append(widths[0] - width_of(row[0]), ' ');
        for (std::size_t i = 1; i < row.size(); i++) {
            text.append(2 + widths[i] - width_of(row[i]), ' ');
            text += row[i];
        }
        text += '\n';
    }
    return text;
}

} // namespace nextev::detail
