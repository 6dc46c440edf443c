#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/experiments/files/binary/zip_archive.hpp>
#include <gramsmith/experiments/files/dataset.hpp>
#include <gramsmith/experiments/frontend/loading.hpp>
#include <gramsmith/experiments/study_files/study_data.hpp>

namespace gramsmith::detail {
namespace {

/// The means of 4 × 4 blocks of a 112 × 92 image, row by row.
arma::rowvec reduced_face(const ZipArchive& archive, const std::string& member) {
  std::istringstream bytes(archive.read(member));
  arma::mat image;
  if (!image.load(bytes, arma::pgm_binary) || arma::size(image) != arma::size(112, 92)) {
    reject(member, " is not a PGM image of 112 by 92 pixels");
  }
  const auto blocks = [](arma::uword count) -> arma::mat {
    return arma::kron(arma::eye(count, count), arma::ones(1, 4)) / 4;
  };
  return (blocks(28) * image * blocks(23).t()).eval().as_row();
}

Dataset read_faces(const Path& file) {
  const ZipArchive archive(file);
  Dataset faces{.values = arma::mat(400, arma::uword{28} * 23), .kind = DataKind::features};
  for (arma::uword face = 0; face < faces.rows(); ++face) {
    const std::string& person = faces.true_labels.emplace_back(concat('s', (face / 10) + 1));
    faces.values.row(face) = reduced_face(archive, concat(person, '/', (face % 10) + 1, ".pgm"));
  }
  return faces;
}

Dataset read_parts(const Texts& files, const Settings& settings) {
  Dataset whole;
  for (const std::string& file : files) {
    const Dataset part = read_dataset(file, {settings.label_column, DataKind::features});
    if (whole.rows() > 0 && part.columns() != whole.columns()) {
      reject(file, " has ", part.columns(), " columns, and the parts before it ", whole.columns());
    }
    whole.values = arma::join_cols(whole.values, part.dense());
    std::ranges::copy(part.true_labels, std::back_inserter(whole.true_labels));
  }
  return whole;
}

std::deque<View> views_of(const DataSource& source, Settings& settings) {
  using Layout = DataSource::Layout;
  const std::string first = settings.inputs.front();
  switch (source.layout) {
    case Layout::faces:
      return {{first, "", naming_file(first, [&] { return read_faces(first); })}};
    case Layout::parts:
      return {{first, "", read_parts(settings.inputs, settings)}};
    case Layout::plain:
      return read_views(settings);
    case Layout::edges_then_labels:
      settings.kind = DataKind::edges;
      settings.truth = settings.inputs.back();
      settings.inputs.pop_back();
      return read_views(settings);
    case Layout::then_labels:
      break;
  }
  const Texts labels = read_dataset(settings.inputs.back()).true_labels;
  settings.inputs.pop_back();
  std::deque<View> views = read_views(settings);
  views.front().data.true_labels = labels;
  return views;
}

std::string sha256_of_values(const std::deque<View>& views) {
  std::string digests;
  const auto add = [&]<class Number>(const Number* numbers, arma::uword count) {
    digests += sha256({reinterpret_cast<const char*>(numbers), count * sizeof(Number)});
  };
  for (const View& view : views) {
    const arma::sp_mat& sparse = view.data.sparse_values;
    sparse.sync();
    add(view.data.values.memptr(), view.data.values.n_elem);
    add(sparse.values, sparse.n_nonzero);
    add(sparse.row_indices, sparse.n_nonzero);
    add(sparse.col_ptrs, sparse.n_cols);
  }
  return sha256(digests);
}

DataSpec data_from(std::string name, std::deque<View> views, const Settings& settings) {
  // The notes stay in the first view.
  std::ostringstream unseen;
  Input points = read_points(views, settings, {unseen, unseen});
  if (!points.truth) {
    reject(views.front().source, " has no true classes to score with; name them by ",
           OptionName{"label-column"}, " or ", OptionName{"truth"});
  }
  DataSpec data{.name = std::move(name),
                .views = std::move(views),
                .point_names = std::move(points.names),
                .pairs = std::move(points.pairs),
                .truth = std::move(*points.truth)};
  data.settings = with_reading_of(settings, {});
  return data;
}

}  // namespace

DataSpec read_data(std::string name, const Settings& settings) {
  DataSpec data = data_from(std::move(name), read_views(settings), settings);
  for (const std::string& input : settings.inputs) {
    data.checksums.push_back(is_stream(input) ? Checksum{"stream", sha256_of_values(data.views)}
                                              : checksum_of(input));
  }
  // The manifest has a checksum of the classes themselves too.
  if (settings.truth && !is_stream(*settings.truth)) {
    data.checksums.push_back(checksum_of(*settings.truth));
  }
  if (settings.pairs) {
    data.checksums.push_back(checksum_of(*settings.pairs));
  }
  return data;
}

void require_fetched(const std::vector<const DataSource*>& sources,
                     const std::optional<Path>& folder) {
  std::string keys;
  std::string example;
  for (const DataSource* source : sources) {
    const Path place = folder ? *folder : data_cache();
    const auto missing = std::ranges::find_if(source->files, [&](const SourceFile& file) {
      return !std::filesystem::exists(place / file.name);
    });
    if (missing != source->files.end()) {
      keys += concat(' ', source->key);
      example = example.empty() ? (place / missing->name).string() : example;
    }
  }
  if (!keys.empty()) {
    reject("data is missing, such as ", example, "; download it by: gramsmith fetch", keys,
           folder ? concat(" --data ", *folder) : "");
  }
}

DataSpec read_source(std::string name, const DataSource& source, const std::optional<Path>& folder,
                     Settings settings) {
  std::vector<Checksum> checksums;
  Texts notes;
  for (const SourceFile& file : source.files) {
    const Path path = (folder ? *folder : data_cache()) / file.name;
    settings.inputs.push_back(path.string());
    if (checksums.emplace_back(checksum_of(path)).sha256 != file.sha256) {
      notes.push_back(file.name + " differs from the copy that gramsmith fetch downloads");
    }
  }
  if (!source.label_column.empty()) {
    settings.label_column = source.label_column;
  }
  std::deque<View> views = views_of(source, settings);
  // What the readers make of these files is known, and no news.
  views.front().data.notes = notes;
  DataSpec data = data_from(std::move(name), std::move(views), settings);
  data.checksums = checksums;
  data.credit = source.credit;
  return data;
}

DataSpec toy_data(std::string name, double noise, std::uint64_t seed) {
  const ToyGraphs toy = toy_graphs(noise, seed);
  Dataset noisy{.values = toy.noisy, .kind = DataKind::similarity};
  for (arma::uword point = 0; point < noisy.rows(); ++point) {
    noisy.true_labels.push_back(concat(point / 10));
  }
  DataSpec data = data_from(std::move(name), {{"toy", "", noisy}}, {});
  data.checksums.push_back({"generated", sha256(concat(std::hexfloat, noise))});
  data.clean = toy.clean;
  return data;
}

}  // namespace gramsmith::detail
