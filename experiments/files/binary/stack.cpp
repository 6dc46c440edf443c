#include <algorithm>

#include <gramsmith/experiments/files/binary/stack.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>
#include <gramsmith/framework/graphs/one_triangle.hpp>

namespace gramsmith::detail {
namespace {

/// The matrices of a stack along one axis.
class Slices {
 public:
  Slices(const arma::cube& stack, StackAxis axis)
      : stack_(&stack), last_(axis == StackAxis::last) {}

  [[nodiscard]] arma::uword count() const { return last_ ? stack_->n_slices : stack_->n_rows; }
  [[nodiscard]] arma::uword height() const { return last_ ? stack_->n_rows : stack_->n_cols; }
  [[nodiscard]] arma::uword width() const { return last_ ? stack_->n_cols : stack_->n_slices; }
  [[nodiscard]] bool are_square() const { return height() == width(); }

  [[nodiscard]] arma::mat at(arma::uword index) const {
    if (last_) {
      return {stack_->slice_memptr(index), height(), width()};
    }
    return arma::reshape(arma::vectorise(stack_->row(index)), height(), width());
  }

  [[nodiscard]] bool are_symmetric() const {
    for (arma::uword index = 0; are_square() && index < count(); ++index) {
      if (const arma::mat slice = at(index);
          !slice.is_symmetric(nearly_symmetric) && !is_one_triangle(slice)) {
        return false;
      }
    }
    return are_square();
  }

  [[nodiscard]] Datasets as_kernels() const {
    Datasets all(count());
    for (arma::uword index = 0; index < count(); ++index) {
      all[index].values = at(index);
      all[index].kind = DataKind::kernels;
    }
    return all;
  }

  [[nodiscard]] Datasets as_images() const {
    Dataset images{.values = arma::mat(count(), height() * width(), arma::fill::none),
                   .notes = {concat("each of the ", count(), " images of ", height(), " by ",
                                    width(), " is a point, with its pixels row by row")},
                   .kind = DataKind::features};
    for (arma::uword i = 0; i < height(); ++i) {
      for (arma::uword j = 0; j < width(); ++j) {
        for (arma::uword index = 0; index < count(); ++index) {
          images.values.at(index, (i * width()) + j) =
              last_ ? stack_->at(i, j, index) : stack_->at(index, i, j);
        }
      }
    }
    return one_dataset(std::move(images));
  }

 private:
  const arma::cube* stack_;
  bool last_;
};

}  // namespace

Datasets split_stack(const arma::cube& stack, StackAxis usual, std::optional<DataKind> kind) {
  const Slices own(stack, usual);
  const Slices other(stack, usual == StackAxis::first ? StackAxis::last : StackAxis::first);
  const Slices& likely = other.are_square() && !own.are_square() ? other : own;
  if (kind == DataKind::features) {
    return likely.as_images();
  }
  for (const Slices& slices : {own, other}) {
    if (slices.are_symmetric()) {
      return slices.as_kernels();
    }
  }
  if (kind && likely.are_square()) {
    return likely.as_kernels();
  }
  // Images come in large numbers, and kernels do not.
  if (!kind && likely.count() > std::max(likely.height(), likely.width())) {
    return likely.as_images();
  }
  const std::string size = concat(stack.n_rows, " by ", stack.n_cols, " by ", stack.n_slices);
  if (likely.are_square()) {
    reject("the slices of this array of ", size, " are not symmetric, so they could be images or ",
           "directed graphs; say which with ", OptionName{"kind", "features"}, " or ",
           OptionName{"kind", "kernels"});
  }
  reject("an array of three dimensions must hold square kernels, n by n by r, but is ", size,
         "; with ", OptionName{"kind", "features"}, " it is ", likely.count(),
         " images, each a point");
}

}  // namespace gramsmith::detail
