#pragma once

#include <string>
#include <string_view>

namespace bellek::search {

// A query with the words that were typed in capitals for emphasis put in lower case.
//
// The encoder cuts `ÖNBELLEĞİ TEMİZLE` into other tokens than `önbelleği temizle`, and a capital inside a
// sentence passes for a proper name. Acronyms in ordinary text and constants such as `MAX_AGE` keep their
// capitals. `I` becomes `ı` if the query is Turkish. A long text is a paste, and is returned as it is.
std::string without_shouting(std::string_view query);

}  // namespace bellek::search
