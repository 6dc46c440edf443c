// One libFuzzer target for each parser of ours, chosen by the program's name. Any outcome but a
// consistent result or an InputError is a finding.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>

#include <boost/algorithm/string/finder.hpp>
#include <boost/algorithm/string/iter_find.hpp>

#include <gramsmith/experiments/files/binary/npy.hpp>
#include <gramsmith/experiments/files/binary/zip_archive.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/files/text/formats.hpp>

#include "experiments/scratch.hpp"
#include "fuzz/mat73_builder.hpp"

namespace gramsmith::test {
namespace {

using namespace std::string_literals;
using detail::Path;

const Scratch& scratch() {
  static const Scratch folder;
  return folder;
}

void check_consistent(const Path& path, const ReadOptions& options) {
  const auto has_values = [&](const auto& matrix) {
    return options.keep_missing ? !matrix.has_inf() : matrix.is_finite();
  };
  const auto fits = [](const Strings& texts, arma::uword size) {
    return texts.empty() || texts.size() == size;
  };
  for (const Dataset& data : read_datasets(path, options)) {
    if (data.is_sparse() != data.values.is_empty() || !has_values(data.values) ||
        !has_values(data.sparse_values) || !fits(data.row_names, data.rows()) ||
        !fits(data.true_labels, data.rows()) || !fits(data.column_names, data.columns()) ||
        (data.kind == DataKind::edges && !data.sparse_values.is_symmetric())) {
      throw std::logic_error("the data set contradicts itself");
    }
  }
}

/// The length of the input picks the options, so that a seed is a plain file.
ReadOptions options_for(std::string_view bytes) {
  const std::array<ReadOptions, 9> choices{{{},
                                            {},
                                            {"last"},
                                            {"class"},
                                            {.kind = DataKind::features, .keep_missing = true},
                                            {.kind = DataKind::distance},
                                            {.id_column = "1", .feature_columns = {"last", "1-3"}},
                                            {.weight_column = "last", .drop = {"3"}},
                                            {.id_column = "none", .decimal_mark = ','}}};
  return choices.at(bytes.size() % choices.size());
}

Strings names_for(std::string_view bytes) {
  return bytes.size() % 2 == 0 ? Strings() : Strings{"a", "b c", "a", "=1"};
}

auto file_reader(const std::string& name) {
  return [name](std::string_view bytes) {
    check_consistent(scratch().write(name, bytes), options_for(bytes));
  };
}

/// Checksums would stop every mutation inside libzip, so the input is the members: name@@bytes@@…
void read_members(std::string_view bytes) {
  Strings parts;
  boost::algorithm::iter_split(parts, bytes, boost::algorithm::first_finder("@@"));
  std::map<std::string, std::string> members{{"empty", ""}};
  for (std::size_t k = 0; k + 1 < parts.size(); k += 2) {
    std::erase_if(parts[k], [](unsigned char c) { return std::isalnum(c) == 0; });
    members[parts[k] + ".npy"] = parts[k + 1];
  }
  detail::write_zip(scratch().path("a.npz"), {members.begin(), members.end()});
  check_consistent(scratch().path("a.npz"), options_for(bytes));
}

void read_mat73(std::string_view choices) {
  build_mat73(scratch().path("a.mat"), choices);
  check_consistent(scratch().path("a.mat"), options_for(choices));
}

std::string member(const std::string& name, const std::vector<std::uint64_t>& shape,
                   const std::string& values, const std::string& type = "i1") {
  return name + "@@" + detail::npy_header(type, shape) + values + "@@";
}

Strings sparse_seeds() {
  const auto sparse = [](const std::string& format) {
    return member("format", {}, format, "S3") + member("shape", {2}, "\2\2");
  };
  const std::string rows = member("indices", {1}, "\0"s) + member("indptr", {2}, "\0\1"s);
  return {member("X", {2, 2}, "abcd") + member("y", {2}, "ab", "S1") + "names@@" +
              detail::npy_of_texts({"p", "é"}),
          sparse("csr") + member("data", {1}, "a") + member("indices", {1}, "\1") +
              member("indptr", {3}, "\0\1\1"s),
          sparse("bsr") + member("data", {1, 2, 2}, "abcd") + rows,
          sparse("coo") + member("data", {1}, "a") + member("row", {1}, "\1") +
              member("col", {1}, "\1"),
          sparse("dia") + member("data", {1, 2}, "ab") + member("offsets", {1}, "\1")};
}

struct Target {
  std::function<void(std::string_view)> read;
  Strings seeds;
};

Target target_named(const std::string& name) {
  const auto labels = [](std::string_view bytes) {
    read_labels(scratch().write("a.txt", bytes), 4, names_for(bytes));
  };
  const auto pairs = [](std::string_view bytes) {
    Strings notes;
    detail::read_pairs(scratch().write("a.txt", bytes), {4, names_for(bytes)}, bytes.size() % 4 < 2,
                       notes);
  };
  const std::map<std::string, Target> targets{
      {"fuzz_arff",
       {file_reader("a.arff"),
        {"@relation r\n@attribute id string\n@attribute 'x' real\n@attribute class "
         "{a,'b'}\n@data\np,1,a % c\n",
         "@attribute x numeric\n@attribute y {0,1}\n@attribute d date\n@data\n{0 1.5, 1 "
         "1}\n{}\n"}}},
      {"fuzz_edges",
       {file_reader("a.edges"),
        {"# c\n0 1\n1 2\n2 0\n", "Title\n,source,target,weight\n0,a,\"b\",0.5\n1,b,a,2\n",
         "a b {'weight': 2}\nb c {}\n", "% bip weighted\n1 1 2 1700000000\n", "(0, 1) (1, 1) {}\n",
         "gene1,gene2,distance,date\na,b,0,2024-01-01\n"}}},
      {"fuzz_gml",
       {file_reader("a.gml"),
        {"# c\ngraph [ node [ id 1 label \"&#233;&amp;\" class 2 g [ x 1 ] ] node [ id 2 ]\n"
         "edge [ source 1 target 2 weight 0.5 key 0 ] edge [ source 2 target 2 distance 1 ] ]\n"}}},
      // A header, one stored block of text, and a checksum.
      {"fuzz_gzip",
       {file_reader("a.gz"),
        {"\x1F\x8B\x08\0\0\0\0\0\0\3\1\4\0\xFB\xFF"
         "1,2\n\063\102\041\125\4\0\0\0"s}}},
      {"fuzz_phylip",
       {file_reader("a.phy"),
        {"3\na b 0 1\n 2\nb 1 0 3\nc 2 3 0\n", "3\na\nb 1\nc 2 3\n", "3\na 1 2\nb 3\nc\n"}}},
      {"fuzz_labels",
       {labels,
        {"class\na\n\"b,c\"\n?\n-1\n", "id,label\n1,a\n2,b\n3,\n4,a\n", "b c\tx\n=1\ty\n"}}},
      {"fuzz_libsvm", {file_reader("a.svm"), {"+1 qid:1 1:0.5 3:2 # c\n-1\n0:1\n"}}},
      {"fuzz_mat73", {read_mat73, {"\0\0\1\0\2\2\3\1\2\3"s}}},
      {"fuzz_mtx",
       {file_reader("a.mtx"),
        {"%%MatrixMarket matrix coordinate real symmetric\n%\n3 3 2\n1 1 1\n3 2 .5\n",
         "%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 3\n",
         "%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n"}}},
      {"fuzz_npy",
       {file_reader("a.npy"),
        {detail::npy_header("f2", {2, 2}) + "abcdefgh",
         detail::npy_header("u1", {2, 2, 2}) + "abcdefgh"}}},
      {"fuzz_npz", {read_members, sparse_seeds()}},
      {"fuzz_pairs", {pairs, {"from,to,w\n0,1,0.5\n# c\n2,3,1\n", ",i,j\n0,b c,=1\n"}}},
      {"fuzz_table",
       {file_reader("a.csv"),
        {"Title\n,x,y,class\r\na,1.5,2,p\r\n\"b\",3,4,q\r\n", "x;y\n1,5;2\n# c\n3;4\n",
         "0 1 2\n1 0 1\n2 1 0\n", "from,to\n0,1\n1,2\n2,0\n2,3\n",
         "No.;user_id;day;ok;x\n1;7;1.2.2024;True;1.234,5\n2;9;10:30;false;NA\n",
         "2 2\n\" 0.5 1\n# 1.5 2\n", "# x,y\n1,2\n", ",a,b,c\na,0\nb,1,0\nc,2,3,0\n"}}}};
  return targets.at(name);
}

Target& chosen() {
  static Target target;
  return target;
}

}  // namespace
}  // namespace gramsmith::test

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own.

/// If the last argument is a folder, it is the corpus, and gets the seeds.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  namespace fs = std::filesystem;
  auto& target = gramsmith::test::chosen();
  target = gramsmith::test::target_named(fs::path((*arguments)[0]).filename());
  const fs::path corpus = (*arguments)[*count - 1];
  for (std::size_t index = 0; fs::is_directory(corpus) && index < target.seeds.size(); ++index) {
    std::ofstream(corpus / std::to_string(index), std::ios::binary) << target.seeds[index];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    gramsmith::test::chosen().read({reinterpret_cast<const char*>(bytes), size});
  } catch (const gramsmith::InputError&) {
    return 0;
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
