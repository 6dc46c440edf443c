// Each macro switches on one mistake. With none, the file compiles.
#include <gramsmith/experiments/study/ablate.hpp>
#include <gramsmith/gramsmith.hpp>

using namespace gramsmith;

namespace mistakes {

struct Misspelt {
  static constexpr std::string_view name = "misspelt";
  static Interval bound(arma::uword /*i*/, arma::uword /*j*/) { return {}; }
};

struct Nameless {
  static Interval bounds(arma::uword /*i*/, arma::uword /*j*/) { return {}; }
};

struct NotConst {
  static constexpr std::string_view name = "not-const";
  int calls = 0;
  void project(arma::mat& /*matrix*/) { ++calls; }
};

struct MemberTrait : PSD {
  bool convex = false;
};

struct NoProx {
  static constexpr std::string_view name = "no-prox";
  static double value(const arma::mat& /*graph*/, const arma::mat& /*input*/) { return 0.0; }
};

struct TwoKinds : PSD {
  static void project(arma::mat& /*matrix*/) {}
};

struct AtMost {
  static constexpr std::string_view name = "at-most";
  double cap;
  [[nodiscard]] Interval bounds(arma::uword /*i*/, arma::uword /*j*/) const { return {0.0, cap}; }
};

struct NoAdjoint {
  static constexpr std::string_view name = "no-adjoint";
  static arma::mat apply(const arma::mat& graph) { return graph; }
};

// NOLINTNEXTLINE(misc-use-internal-linkage): it is only compiled.
auto attempt([[maybe_unused]] const arma::mat& input) {
  const SymmetricVariable g{input.n_rows};
#ifdef MISSPELT_MEMBER
  return NLK::With<Misspelt>{}.solve(input);
#elif defined(MISSPELT_IN_EXPRESSION)
  return forge(input, PSD{} & Misspelt{});
#elif defined(MISSPELT_IN_LAWS)
  return check_laws(Misspelt{}, 3);
#elif defined(MISSING_NAME)
  return NLK::With<Nameless>{}.solve(input);
#elif defined(MISSING_CONST)
  return forge(input, NotConst{});
#elif defined(MISDECLARED_TRAIT)
  return forge(input, MemberTrait{});
#elif defined(MISSING_PROX)
  return forge(input, NoProx{}, PSD{});
#elif defined(MISSING_PROX_IN_LAWS)
  return check_laws(NoProx{}, 3);
#elif defined(TWO_KINDS)
  return NLK::With<TwoKinds>{}.solve(input);
#elif defined(NO_OBJECTIVE)
  return SplittingALM<PSD, Nonnegative>{}.solve(input);
#elif defined(FORGOTTEN_PARAMETER)
  return NLK::With<AtMost>{}.solve(input);
#elif defined(FOREIGN_ARGUMENT)
  return NLK{AtMost{1.0}}.solve(input);
#elif defined(WITHOUT_ABSENT_SET)
  return BBS::Without<PSD>{}.solve(input);
#elif defined(USING_A_SET)
  return BBS::Using<PSD>{}.solve(input);
#elif defined(SET_TWICE)
  return NLK::With<PSD>{}.solve(input);
#elif defined(TWICE_IN_EXPRESSION)
  return forge(input, PSD{} & Nonnegative{} & PSD{});
#elif defined(TWO_PLANS)
  return NLK::Using<Fused, Unfused>{}.solve(input);
#elif defined(FORGOTTEN_BLOCK)
  return SMKL{};
#elif defined(LABELS_IN_ABLATION)
  const Labels truth(std::vector{0, 1});
  return ablate<SplittingALM<Frobenius, LabelZero> >({input, truth}, {}, LabelZero{truth});
#elif defined(FOREIGN_IN_ABLATION)
  return ablate<BBS>({input, Labels(std::vector{0, 1})}, {}, AtMost{1.0});
#elif defined(TERM_AMONG_SETS)
  return SplittingALM<Frobenius, PSD, Norm1>{}.solve(input);
#elif defined(MISSING_ADJOINT)
  return minimize(sum_squares(g - input) + norm1(mapped(NoAdjoint{}, g))).solve();
#elif defined(NONCONVEX_OBJECTIVE)
  return minimize(sum_squares(g - input) - 0.1 * norm1(g)).subject_to(psd(g)).solve();
#elif defined(NONCONVEX_CONSTRAINT)
  return minimize(sum_squares(g - input)).subject_to(trace_norm(g) >= 1, g >= 0).solve();
#elif defined(MIXED_VARIABLES)
  const SymmetricVariable<struct Kernel> k{input.n_rows};
  return minimize(sum_squares(g - input)).subject_to(psd(k), g >= 0).solve();
#elif defined(NESTED_FUNCTIONS)
  return minimize(sum_squares(norm1(g - input))).solve();
#elif defined(MATRIX_PRODUCT)
  return minimize(sum_squares(input - input * g)).solve();
#elif defined(DIRECTED_PSD)
  return NLK::With<Directed>{}.solve(input);
#elif defined(DIRECTED_LOG_DET)
  const DirectedVariable z{input.n_rows};
  return minimize(sum_squares(z - input) - log_det(z)).solve();
#elif defined(BOUND_ON_A_SUM)
  return minimize(sum_squares(g - input)).subject_to(norm1(g) + trace_norm(g) <= 1).solve();
#else
  return NLK::With<AtMost>{AtMost{1.0}}.solve(input);
#endif
}

}  // namespace mistakes
