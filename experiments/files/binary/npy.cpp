#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <gramsmith/experiments/files/binary/npy.hpp>
#include <gramsmith/experiments/files/binary/stack.hpp>
#include <gramsmith/experiments/files/io/numbers.hpp>
#include <gramsmith/experiments/files/io/parallel.hpp>
#include <gramsmith/framework/base/long_step.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

template <class Number>
Number load(const char* bytes, bool swapped) {
  std::array<char, sizeof(Number)> raw{};
  std::copy_n(bytes, raw.size(), raw.begin());
  if (swapped) {
    std::ranges::reverse(raw);
  }
  return std::bit_cast<Number>(raw);
}

template <class Number>
double as_double(const char* bytes, bool swapped) {
  return static_cast<double>(load<Number>(bytes, swapped));
}

double half_as_double(const char* bytes, bool swapped) {
  const auto bits = load<std::uint16_t>(bytes, swapped);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    size = fraction == 0 ? INFINITY : NAN;
  }
  return bits >> 15 == 0 ? size : -size;
}

using Decoder = double (*)(const char*, bool);

Decoder decoder_for(const std::string& type) {
  // NumPy's longdouble is the C compiler's.
  const std::map<std::string, Decoder> decoders{
      {"f2", half_as_double},           {"f4", as_double<float>},
      {"f8", as_double<double>},        {concat('f', sizeof(long double)), as_double<long double>},
      {"b1", as_double<std::uint8_t>},  {"i1", as_double<std::int8_t>},
      {"i2", as_double<std::int16_t>},  {"i4", as_double<std::int32_t>},
      {"i8", as_double<std::int64_t>},  {"u1", as_double<std::uint8_t>},
      {"u2", as_double<std::uint16_t>}, {"u4", as_double<std::uint32_t>},
      {"u8", as_double<std::uint64_t>}};
  const auto found = type.empty() ? decoders.end() : decoders.find(type.substr(1));
  if (found == decoders.end()) {
    reject("holds values of type ", excerpt(type),
           "; save numbers with astype(float), and labels with astype(str)");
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
      static_cast<std::size_t>(first_version ? load<std::uint16_t>(&bytes[8], swapped)
                                             : load<std::uint32_t>(&bytes[8], swapped));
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

std::vector<std::uint64_t> sizes_in(const std::string& header) {
  const std::string text = field(header, "'shape':(", ')');
  Texts sizes;
  boost::algorithm::split(sizes, text, [](char c) { return c == ',' || c == 'L'; });
  std::erase(sizes, "");
  std::vector<std::uint64_t> shape;
  for (const std::string& digits : sizes) {
    const auto size = parse_count(digits);
    if (!size || shape.size() == 3) {
      reject("has shape (", text.substr(0, 40), "), but a matrix is needed");
    }
    shape.push_back(*size);
  }
  return shape;
}

std::array<std::uint64_t, 3> three_sizes(const std::vector<std::uint64_t>& shape) {
  std::array<std::uint64_t, 3> sizes{1, 1, 1};
  std::ranges::copy(shape, sizes.begin());
  return sizes;
}

}  // namespace

NpyArray::NpyArray(std::string_view bytes) : data_(bytes) {
  const std::string header = take_header(data_);
  type_ = field(header, "'descr':'", '\'');
  item_size_ = type_.size() > 2 ? parse_count(type_.substr(2)).value_or(0) : 0;
  if (item_size_ == 0 || item_size_ > 1'000'000 || !is_text()) {
    decoder_for(type_);
  }
  item_size_ *= type_[1] == 'U' ? 4 : 1;
  swapped_ = type_.front() == (native_order == '<' ? '>' : '<');
  by_columns_ = field(header, "'fortran_order':", ',').starts_with("True");
  shape_ = sizes_in(header);
}

std::uint64_t NpyArray::checked_count() const {
  const auto [rows, columns, slices] = three_sizes(shape_);
  require_storable(rows, columns, slices);
  const std::uint64_t count = rows * columns * slices;
  if (data_.size() < count * item_size_) {
    reject("is cut short: its shape needs ", count * item_size_, " bytes, and there are ",
           data_.size());
  }
  return count;
}

/// `by_columns` is the order to fill `values` in.
void NpyArray::decode(bool by_columns, double* values) const {
  const Decoder read = decoder_for(type_);
  const std::uint64_t rows = three_sizes(shape_)[0];
  const std::uint64_t columns = three_sizes(shape_)[1];
  const std::uint64_t slices = three_sizes(shape_)[2];
  // A band of rows at a time, so that a transposition stays in the cache.
  constexpr std::uint64_t band = 64;
  LongStep step("reading", rows);
  share_among_cores((rows + band - 1) / band, band * columns * slices, [&](auto first, auto end) {
    for (std::uint64_t top = first * band; top < end * band; top += band) {
      const std::uint64_t bottom = std::min(top + band, rows);
      for (std::uint64_t jk = 0; jk < columns * slices; ++jk) {
        const std::uint64_t across = (jk / columns) + (slices * (jk % columns));
        for (std::uint64_t i = top; i < bottom; ++i) {
          const std::uint64_t in_fortran = i + (rows * jk);
          const std::uint64_t in_c = across + (slices * columns * i);
          values[by_columns ? in_fortran : in_c] =
              read(&data_[(by_columns_ ? in_fortran : in_c) * item_size_], swapped_);
        }
      }
      step.advance(bottom - top);
    }
  });
}

arma::mat NpyArray::matrix() const {
  if (shape_.size() > 2) {
    reject("has three dimensions, but a matrix is needed");
  }
  const std::uint64_t count = checked_count();
  const std::uint64_t rows = three_sizes(shape_)[0];
  arma::mat values(rows, count / rows, arma::fill::none);
  decode(true, values.memptr());
  return values;
}

Datasets NpyArray::matrices(std::optional<DataKind> kind) const {
  if (shape_.size() < 3) {
    return one_dataset({.values = matrix()});
  }
  arma::vec values(checked_count(), arma::fill::none);
  decode(true, values.memptr());
  return split_stack(arma::cube(values.memptr(), shape_[0], shape_[1], shape_[2], false),
                     StackAxis::first, kind);
}

arma::vec NpyArray::flat() const {
  arma::vec values(std::ranges::count(shape_, 0) > 0 ? 0 : checked_count(), arma::fill::none);
  if (!values.is_empty()) {
    decode(false, values.memptr());
  }
  return values;
}

Texts NpyArray::texts() const {
  const auto [rows, columns, slices] = three_sizes(shape_);
  if ((rows > 1 && columns > 1) || slices > 1) {
    reject("is ", rows, " by ", columns, ", but a label file has one label on each row");
  }
  const std::uint64_t count = checked_count();
  require_label_count(count);
  if (!is_text()) {
    return label_names(flat());
  }
  Texts texts(count);
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::string_view item = data_.substr(index * item_size_, item_size_);
    std::u32string wide;
    for (std::size_t at = 0; type_[1] == 'U' && at < item.size(); at += 4) {
      wide += load<char32_t>(&item[at], swapped_);
    }
    texts[index] =
        type_[1] == 'U' ? boost::locale::conv::utf_to_utf<char>(wide) : std::string(item);
    texts[index].erase(texts[index].find_last_not_of('\0') + 1);
  }
  return texts;
}

std::string npy_header(const std::string& type, const std::vector<std::uint64_t>& sizes) {
  std::string shape;
  for (const std::uint64_t size : sizes) {
    shape.append(shape.empty() ? "" : ", ").append(std::to_string(size));
  }
  // Version 1.0, padded so that the data starts at byte 128.
  constexpr char length = 118;
  std::string header =
      concat("{'descr': '", native_order, type, "', 'fortran_order': True, 'shape': (", shape,
             sizes.size() == 1 ? ",), }" : "), }");
  header.resize(length - 1, ' ');
  return concat(magic, '\1', '\0', length, '\0', header, '\n');
}

std::string npy_of_texts(const Texts& texts) {
  std::vector<std::u32string> wide;
  std::size_t longest = 1;
  for (const std::string& text : texts) {
    longest = std::max(longest,
                       wide.emplace_back(boost::locale::conv::utf_to_utf<char32_t>(text)).size());
  }
  std::string bytes = npy_header(std::string("U").append(std::to_string(longest)), {texts.size()});
  for (std::u32string text : wide) {
    text.resize(longest);
    bytes.append(reinterpret_cast<const char*>(text.data()), longest * sizeof(char32_t));
  }
  return bytes;
}

void write_npy(std::ostream& stream, const arma::mat& matrix) {
  stream << npy_header("f8", {matrix.n_rows, matrix.n_cols});
  stream.write(reinterpret_cast<const char*>(matrix.memptr()),
               static_cast<std::streamsize>(matrix.n_elem * sizeof(double)));
}

}  // namespace gramsmith::detail
