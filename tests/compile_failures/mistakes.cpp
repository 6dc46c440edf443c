// Each macro switches on one mistake. With none, the file compiles.
#include <gramsmith/gramsmith.hpp>

using namespace gramsmith;

struct Misspelt {
  static constexpr std::string_view name = "misspelt";
  static Interval bound(arma::uword /*i*/, arma::uword /*j*/) { return {}; }
};

struct TwoKinds : PSD {
  static void project(arma::mat& /*matrix*/) {}
};

struct AtMost {
  static constexpr std::string_view name = "at-most";
  double cap;
  [[nodiscard]] Interval bounds(arma::uword /*i*/, arma::uword /*j*/) const { return {0.0, cap}; }
};

#if defined(MISSPELT_MEMBER)
const NLK::With<Misspelt> solver;
#elif defined(MISSPELT_IN_EXPRESSION)
const auto sets = PSD{} & Misspelt{};
#elif defined(TWO_KINDS)
const NLK::With<TwoKinds> solver;
#elif defined(NO_OBJECTIVE)
const SplittingALM<PSD, Nonnegative> solver;
#elif defined(FORGOTTEN_PARAMETER)
const NLK::With<AtMost> solver;
#elif defined(FOREIGN_ARGUMENT)
const NLK solver{AtMost{1.0}};
#elif defined(WITHOUT_ABSENT_SET)
const BBS::Without<PSD> solver;
#elif defined(USING_A_SET)
const BBS::Using<PSD> solver;
#elif defined(SET_TWICE)
const NLK::With<PSD> solver;
#elif defined(TWO_PLANS)
const NLK::Using<Fused, Unfused> solver;
#elif defined(FORGOTTEN_BLOCK)
const SMKL solver;
#else
const NLK::With<AtMost> solver{AtMost{1.0}};  // NOLINT(cert-err58-cpp): never run.
#endif
