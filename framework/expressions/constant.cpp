#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/expressions/constant.hpp>

namespace gramsmith::detail::expr {

void require_shape(Shape given, Shape wanted, const char* what) {
  if (given != wanted) {
    reject(what, " must be ", wanted.rows, " by ", wanted.columns, ", but is ", given.rows, " by ",
           given.columns);
  }
}

Constant::Constant(double number) : factor_(number) {}
Constant::Constant(arma::mat matrix) : dense_(std::make_shared<arma::mat>(std::move(matrix))) {}
Constant::Constant(arma::sp_mat matrix)
    : sparse_(std::make_shared<arma::sp_mat>(std::move(matrix))) {}
Constant::Constant(const arma::mat* matrix) : dense_(std::shared_ptr<void>(), matrix) {}
Constant::Constant(const arma::sp_mat* matrix) : sparse_(std::shared_ptr<void>(), matrix) {}

Constant::Constant(const Constant& other) = default;
Constant& Constant::operator=(const Constant& other) = default;
Constant::~Constant() = default;

Constant Constant::times(double factor) const {
  Constant product = *this;
  product.factor_ *= factor;
  return product;
}

Constant Constant::over(double divisor) const {
  Constant quotient = *this;
  quotient.factor_ /= divisor;
  return quotient;
}

Constant Constant::plus(const Constant& other, Shape shape) const {
  other.require(shape, "a matrix that is added to or compared with an expression");
  const bool number = !dense_ && !sparse_;
  const bool other_number = !other.dense_ && !other.sparse_;
  if (number && other_number) {
    return Constant(factor_ + other.factor_);
  }
  if (number && factor_ == 0.0) {
    return other;
  }
  if (other_number && other.factor_ == 0.0) {
    return *this;
  }
  if (sparse_ && other.sparse_) {
    return Constant(arma::sp_mat(made_sparse().sparse() + other.made_sparse().sparse()));
  }
  return Constant(arma::mat(entries(shape) + other.entries(shape)));
}

void Constant::require(Shape shape, const char* what) const {
  if (dense_) {
    require_shape({dense_->n_rows, dense_->n_cols}, shape, what);
  } else if (sparse_) {
    require_shape({sparse_->n_rows, sparse_->n_cols}, shape, what);
  }
}

double Constant::front() const {
  if (sparse_) {
    return factor_ * (*sparse_)(0, 0);
  }
  return dense_ ? factor_ * (*dense_)(0, 0) : factor_;
}

arma::mat Constant::entries(Shape shape) const {
  require(shape, "a matrix in an expression");
  if (dense_) {
    return factor_ * *dense_;
  }
  if (sparse_) {
    return factor_ * arma::mat(*sparse_);
  }
  return {shape.rows, shape.columns, arma::fill::value(factor_)};
}

Constant Constant::made_dense(Shape shape) const {
  return dense_ && factor_ == 1.0 ? *this : Constant(entries(shape));
}

Constant Constant::made_sparse() const {
  return factor_ == 1.0 ? *this : Constant(arma::sp_mat(factor_ * *sparse_));
}

}  // namespace gramsmith::detail::expr
