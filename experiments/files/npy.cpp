#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <tuple>

#include <boost/algorithm/string/split.hpp>

#include <gramsmith/experiments/files/npy.hpp>
#include <gramsmith/experiments/files/numbers.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

template <class Number>
double decode(const char* bytes, bool swapped) {
  std::array<char, sizeof(Number)> raw{};
  std::copy_n(bytes, raw.size(), raw.begin());
  if (swapped) {
    std::ranges::reverse(raw);
  }
  return static_cast<double>(std::bit_cast<Number>(raw));
}

using Decoder = double (*)(const char*, bool);

Decoder decoder_for(const std::string& type) {
  const std::map<std::string, Decoder> decoders{
      {"f8", decode<double>},        {"f4", decode<float>},        {"b1", decode<std::uint8_t>},
      {"i1", decode<std::int8_t>},   {"i2", decode<std::int16_t>}, {"i4", decode<std::int32_t>},
      {"i8", decode<std::int64_t>},  {"u1", decode<std::uint8_t>}, {"u2", decode<std::uint16_t>},
      {"u4", decode<std::uint32_t>}, {"u8", decode<std::uint64_t>}};
  const auto found = type.empty() ? decoders.end() : decoders.find(type.substr(1));
  if (found == decoders.end()) {
    reject("holds values of type '", type, "'; save it as float64, float32, integers or booleans");
  }
  return found->second;
}

/// Takes the header off the front of `bytes`, and returns it without spaces.
std::string take_header(std::string_view& bytes) {
  if (!bytes.starts_with(magic) || bytes.size() < 12) {
    reject("is not a NumPy .npy file");
  }
  const bool swapped = native_order == '>';
  const bool first_version = bytes[magic.size()] == 1;
  const auto length =
      static_cast<std::size_t>(first_version ? decode<std::uint16_t>(&bytes[8], swapped)
                                             : decode<std::uint32_t>(&bytes[8], swapped));
  bytes.remove_prefix(first_version ? 10 : 12);
  if (length > bytes.size()) {
    reject("is cut short inside its header");
  }
  std::string header(bytes.substr(0, length));
  bytes.remove_prefix(length);
  std::erase(header, ' ');
  return header;
}

std::string field(const std::string& header, const std::string& opening, char closing) {
  const std::size_t at = header.find(opening);
  if (at == std::string::npos) {
    reject("is not a plain array of numbers: its header lacks ", opening);
  }
  const std::size_t start = at + opening.size();
  return header.substr(start, header.find(closing, start) - start);
}

/// One size for each dimension.
std::vector<std::uint64_t> shape_of(const std::string& header, std::size_t max_dimensions) {
  const std::string text = field(header, "'shape':(", ')');
  std::vector<std::string> sizes;
  boost::algorithm::split(sizes, text, [](char c) { return c == ','; });
  std::erase(sizes, "");
  std::vector<std::uint64_t> shape;
  for (const std::string& digits : sizes) {
    const auto size = parse_count(digits);
    if (!size || shape.size() == max_dimensions) {
      reject("has shape (", text, "), but a matrix is needed");
    }
    shape.push_back(*size);
  }
  return shape;
}

/// Calls `allocate(rows, columns, slices)` for memory, and fills it column by column.
template <class Allocate>
void decode_array(std::string_view bytes, std::size_t max_dimensions, const Allocate& allocate) {
  const std::string header = take_header(bytes);
  const std::string type = field(header, "'descr':'", '\'');
  const Decoder read = decoder_for(type);
  const auto item_size = static_cast<std::size_t>(type.back() - '0');
  std::vector<std::uint64_t> shape = shape_of(header, max_dimensions);
  shape.resize(3, 1);
  const auto [rows, columns, slices] = std::tie(shape[0], shape[1], shape[2]);
  require_storable(rows, columns, slices);
  if (const std::uint64_t needed = rows * columns * slices * item_size; bytes.size() < needed) {
    reject("is cut short: its shape needs ", needed, " bytes, and there are ", bytes.size());
  }
  const bool by_columns = field(header, "'fortran_order':", ',').starts_with("True");
  const bool swapped = type.front() == (native_order == '<' ? '>' : '<');
  double* values = allocate(rows, columns, slices);
  for (std::uint64_t k = 0; k < slices; ++k) {
    for (std::uint64_t j = 0; j < columns; ++j) {
      for (std::uint64_t i = 0; i < rows; ++i) {
        const std::uint64_t at = i + (rows * (j + columns * k));
        const std::uint64_t stored = by_columns ? at : k + (slices * (j + columns * i));
        values[at] = read(&bytes[stored * item_size], swapped);
      }
    }
  }
}

}  // namespace

arma::mat parse_npy(std::string_view bytes) {
  arma::mat matrix;
  decode_array(bytes, 2, [&](arma::uword rows, arma::uword columns, arma::uword /*slices*/) {
    matrix.set_size(rows, columns);
    return matrix.memptr();
  });
  return matrix;
}

Datasets parse_npy_matrices(std::string_view bytes) {
  if (std::string_view rest = bytes; shape_of(take_header(rest), 3).size() < 3) {
    Datasets one(1);
    one.front().values = parse_npy(bytes);
    return one;
  }
  arma::cube stack;
  decode_array(bytes, 3, [&](arma::uword rows, arma::uword columns, arma::uword slices) {
    stack.set_size(rows, columns, slices);
    return stack.memptr();
  });
  return split_stack(stack);
}

void write_npy(std::ostream& stream, const arma::mat& matrix) {
  // Version 1.0, padded so that the data starts at byte 128.
  constexpr char header_length = 118;
  std::string header = concat("{'descr': '", native_order, "f8', 'fortran_order': True, 'shape': (",
                              matrix.n_rows, ", ", matrix.n_cols, "), }");
  header.resize(header_length - 1, ' ');
  stream << magic << '\1' << '\0' << header_length << '\0' << header << '\n';
  stream.write(reinterpret_cast<const char*>(matrix.memptr()),
               static_cast<std::streamsize>(matrix.n_elem * sizeof(double)));
}

}  // namespace gramsmith::detail
