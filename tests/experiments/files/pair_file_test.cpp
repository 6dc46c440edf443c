#include <gramsmith/experiments/files/text/formats.hpp>

#include "experiments/scratch.hpp"
#include "support/checks.hpp"

namespace gramsmith::test {
namespace {

struct PairFile : Scratch {
  /// As "row-column=value " for each pair.
  [[nodiscard]] std::string pairs_in(std::string_view text, bool with_values,
                                     const Strings& names = {}) const {
    Strings notes;
    std::string found;
    for (const Entry& entry :
         detail::read_pairs(write("pairs.csv", text), {3, names}, with_values, notes)) {
      found += detail::concat(entry.row, '-', entry.column, '=', entry.value, ' ');
    }
    return found;
  }
};

TEST_CASE_FIXTURE(PairFile, "pairs are read as people save them") {
  for (const std::string_view text :
       {"0,1,0.5\n2,1,3\n", "0 1 0.5\n\n  2\t 1  3", "0;1;0,5\r\n2;1;3\r\n",
        "0\t1\t0.5\t\n2\t1\t3\t\n",
        "\xEF\xBB\xBFLinks of 2024, final\n\nfrom,to,weight\n0,1,0.5\n# unsure\n2,1,3\n,,\n",
        "0.0e+00 1.0e+00 5.0e-01\n2.0e+00 1.0e+00 3.0e+00\n", ",i,j,w\n0,0,1,0.5\n1,2,1,3\n",
        "value,a,b\n0.5,0,1\n3,2,1\n", ",0,1,2\n0,0,1,0.5\n1,2,1,3\n",
        "\"i\" \"j\" \"w\"\n\"1\" 0 1 0.5\n\"2\" 2 1 3\n"}) {
    CAPTURE(text);
    CHECK(pairs_in(text, true) == "0-1=0.5 2-1=3 ");
  }
  CHECK(pairs_in("Pairs to keep apart\ni,j\n0,1\n", false) == "0-1=0 ");
}

TEST_CASE_FIXTURE(PairFile, "known pairs are read as people save them") {
  const auto known_in = [&](std::string_view text) {
    Strings notes;
    return detail::read_known_pairs(write("pairs.csv", text), {4, {}}, notes);
  };
  for (const std::string_view text :
       {"0,1,same\n2,3,different\n", "a;b;kind\r\n0;1;Same\r\n\r\n2;3;DIFFERENT\r\n",
        "Pairs of 2024\n\ni,j,link\n0,1,must-link\n2,3,cannot link\n", "0 1 1\n2 3 -1\n",
        "i,j,same\n0,1,True\n2,3,False\n", "i,j,different\n0,1,no\n2,3,yes\n",
        "a,b,Is different?\n0,1,0\n2,3,1\n", "a,b,not_same\n0,1,N\n2,3,Y\n",
        "pair_id,first,second,kind\n2,0,1,same\n1,2,3,different\n",
        "kind,i,j\nsame,0,1\ndifferent,2,3\n", ",0,1,2\n0,0,1,1\n1,2,3,0\n",
        "0,1,2\n0,1,1\n2,3,0\n"}) {
    CAPTURE(text);
    const KnownPairs pairs = known_in(text);
    CHECK(pairs.same == std::vector<Pair>{{0, 1}});
    CHECK(pairs.different == std::vector<Pair>{{2, 3}});
  }
  CHECK_REJECTS(known_in("0,1\n2,3\n"), "same or different");
  CHECK_REJECTS(known_in("0,1,same\n2,3,unsure\n"), "line 2");
  CHECK_REJECTS(known_in("0,4,same\n"), "line 1");
}

TEST_CASE_FIXTURE(PairFile, "named points go by their names") {
  const Strings names{"New York", "Lima, Peru", "1"};
  CHECK(pairs_in("from,to\nNew York,\"Lima, Peru\"\n1,New York\n", false, names) == "0-1=0 2-0=0 ");
  CHECK(pairs_in("Lima, Peru;New York\n", false, names) == "1-0=0 ");
  CHECK_REJECTS(pairs_in("Oslo,New York\n1,New York\n", false, names),
                "line 1: no row of the input is named 'Oslo'");
  CHECK_REJECTS(pairs_in("a,b\n", false, {"a", "b", "a"}), "several rows");
}

TEST_CASE_FIXTURE(PairFile, "a faulty pair is named by its line") {
  CHECK_REJECTS(pairs_in("1,2\n2,3\n", false),
                "line 2: '3' is no point of the input, whose ids run from 0 to 2");
  CHECK_REJECTS(pairs_in("0,1.5\n", false), "'1.5' is no point");
  CHECK_REJECTS(pairs_in("0,1\n", true), "two points and a number");
  CHECK_REJECTS(pairs_in("0,1,1\n", false), "nothing else");
  CHECK_REJECTS(pairs_in("0,1,nan\n", true), "not a finite number");
  CHECK_REJECTS(pairs_in(",i,j\n0,0,1\n", true), "two points and a number");
  CHECK_REJECTS(pairs_in("from,to\n", false), "holds no pair");
  CHECK_REJECTS(pairs_in("from,to\n0,1,1\n0,2,1\n", false), "nothing else");
  CHECK_REJECTS(pairs_in("0-1\n0,2\n1,2\n", false), "line 1 has 1 cell");
}

}  // namespace
}  // namespace gramsmith::test
