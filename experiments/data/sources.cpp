#include <cstdlib>

#include <gramsmith/experiments/data/sources.hpp>

namespace gramsmith::detail {
namespace {

constexpr const char* faces_origin =
    "informramiz/opencv-face-recognition-python/37054056ff2a525d042be1880daaa4e71d1bb9eb/";
constexpr const char* rmkkm_origin =
    "csliangdu/RMKKM/5f0cd9a3ae1993eeaade7701b7085917595cde6d/data/";
constexpr const char* segment_origin =
    "Jaygem/PythonForDataAnalysis/975879b19e6aeab95c5eba70c97f9526f1ad38b2/";
constexpr const char* vehicle_origin =
    "ashishkumar88/statisticallearningprojectonsvms/83d37c9d54dd03a058f6a526451287cbfb6c61a5/";
constexpr const char* smkl_origin = "sckangz/IJCAI2018/18de3d27a36ba1a94d91b801e11443e382835dab/";
constexpr const char* yeast_origin =
    "Baro1502/Yeasts-Classification/2c3156166897bc0df0aa40f1861a29d277fa0b54/";
constexpr const char* pendigits_origin =
    "schowdhury671/SMAI_Assignments/725b97e7b89ceb21634c91a4b2a2db6892a1c7f9/";
constexpr const char* views_origin =
    "weilyshmtu/Multi-view-DataSets/300b5178c5e7f55b8baa247269ee4c566aeb4356/";
constexpr const char* email_origin =
    "AashwinS05/Social-Network-Analysis/4277de0d659c95dc71447bc9701126ea928bc7b5/";

DataSource prepared_by_du(const char* key, const char* title, const char* file,
                          const char* sha256) {
  const char* credit = "As prepared by Du et al., IJCAI 2015";
  return {key, title, credit, DataSource::Layout::plain, "", {{file, rmkkm_origin, sha256}}};
}

DataSource of_views(const char* key, const char* title, const char* credit, const char* file,
                    const char* sha256) {
  return {key, title, credit, DataSource::Layout::plain, "", {{file, views_origin, sha256}}};
}

}  // namespace

const std::vector<DataSource>& data_sources() {
  using Layout = DataSource::Layout;
  static const std::vector<DataSource> sources{
      {"att",
       "AT&T",
       "Olivetti Research Laboratory; Samaria and Harter, 1994",
       Layout::faces,
       "",
       {{"att_faces.zip", faces_origin,
         "509d763bd2276aa054d260d7f1000e8be212738134f2f83d8ff13bc2adf1c8ec"}}},
      prepared_by_du("binalpha", "BinAlpha", "binaryalphadigs_1404n_320d_36c.mat",
                     "f9f5067d97539dbc27cb6d5dab0dad46af83584d76703c4c17530618c4c4e512"),
      {"segment",
       "Segment",
       "Vision Group, University of Massachusetts; UCI Machine Learning Repository",
       Layout::plain,
       "class",
       {{"segment.dat", segment_origin,
         "ad1d68b51b9c1149b0532b2dbecaca849e4d3f4a116c2e44f072b00e82f3dd1f"}}},
      {"vehicle",
       "Vehicle",
       "Statlog; UCI Machine Learning Repository",
       Layout::parts,
       "last",
       {{"vehicle/xaa.dat", vehicle_origin,
         "fc0c8bd7c6df152785d0a6c2d31e41a2e6856aa13d867bfba4adf5f1545149cb"},
        {"vehicle/xab.dat", vehicle_origin,
         "10b4e1e395ced8b59e8983638b254e8b52c49c8063de12f13c16ec4128cf2e07"},
        {"vehicle/xac.dat", vehicle_origin,
         "99e32274bcded7e2093d03b6f6ca5a24833315690a426187b25b40756f9b43d1"},
        {"vehicle/xad.dat", vehicle_origin,
         "7bba11d666a7535bcb1e555c328e65998ef22d839bbdae130d76ef51a71bdd55"},
        {"vehicle/xae.dat", vehicle_origin,
         "fb9d0622644a535c2e82a203a87b9a82e2dba2c1e86e6c9713ec572b46a1a832"},
        {"vehicle/xaf.dat", vehicle_origin,
         "5c6801c96a9c0e9947ee141dec7eeaf7b29b8838a936d31ed3502d589c0e1a85"},
        {"vehicle/xag.dat", vehicle_origin,
         "58c46e0f6e2905519318e47f7632034c79bc2b866219d1f7e99fb4d0850e4ea4"},
        {"vehicle/xah.dat", vehicle_origin,
         "20ba5a77150dab9096a54c462a5661fa1a60f73f5b3ee0829f5ba151543ddd2c"},
        {"vehicle/xai.dat", vehicle_origin,
         "8102cf7019524a3a3beb63993fdfbbf7a7f3dd30eea635e2df280387ba8831d3"}}},
      prepared_by_du("yale", "Yale", "YALE_165n_1024d_15c.mat",
                     "5b39aa2c7e36ef9691b65498def531a910dbf5f0afd539dc17c6cbf282587a6e"),
      {"yale-kernels",
       "Yale kernels",
       "Kang, Lu, Yi and Xu, 2018",
       Layout::then_labels,
       "",
       {{"YALE_165n_1024d_15c_zscore_uni_allkernel.mat", smkl_origin,
         "3bedb36fccac87d6280fc5d7b8e4b8f894427aa45ea740e30cdb982ed5815922"},
        {"YALE_165n_1024d_15c.mat", rmkkm_origin,
         "5b39aa2c7e36ef9691b65498def531a910dbf5f0afd539dc17c6cbf282587a6e"}}},
      prepared_by_du("jaffe", "JAFFE", "jaffe_213n_676d_10c.mat",
                     "abc1a812f7f61c74f94fbbecff5503dbedfc083f528200e1a6a186446e9178ac"),
      prepared_by_du("coil20", "COIL-20", "COIL20_1440n_1024d_20c.mat",
                     "3c5e3bb39ef8f125b1d4ccd681baefd9dd1def946a72cfe400a902352c71c732"),
      prepared_by_du("tr11", "TR11", "tr11_414n_6429d_9c_tfidf_uni.mat",
                     "fb31fbc4a61676019d13b74037d4b3ee732185124d50f45e118fa4bdb3ef6258"),
      prepared_by_du("tr41", "TR41", "tr41_878n_7454d_10c_tfidf_uni.mat",
                     "ee3dc04b8ee153dfc9e0cb6669303b3231ff39f6db82fe10ac98f1128eb83720"),
      prepared_by_du("tr45", "TR45", "tr45_690n_8261d_10c_tfidf_uni.mat",
                     "b7bf3f53b26684c96251d6e6c7bfeebd5876954dd73e4ff732ca7542d184c7a4"),
      {"yeast",
       "Yeast",
       "Nakai and Horton; UCI Machine Learning Repository",
       Layout::plain,
       "last",
       {{"yeast.data", yeast_origin,
         "8c9813e30781e05d6ab683b262ab18a1ff044ef5bd8fef2c8e3dde8c4db2eb46"}}},
      {"pendigits",
       "Pendigits",
       "UCI Machine Learning Repository",
       Layout::plain,
       "last",
       {{"pendigits.tra", pendigits_origin,
         "e2b9eb9f0d0467e2b64a4816a3420edf2b8043447576f4b84337aba44a9f97d3"}}},
      of_views("msrc", "MSRC-v1", "Microsoft Research", "MSRC-v1.mat",
               "8710728172bdd4f90c8735b2889baecead85d6dbe8bc6200547d765ae937a770"),
      of_views("leaves", "100Leaves", "Mallah, Cope and Orwell", "views/100Leaves.mat",
               "4af6d9f6588a720df763580d273dc08014476ac5f64570b0bada8b63b9952f45"),
      of_views("acm", "ACM", "Wang and others, 2019", "views/ACM.mat",
               "026829f1ca80cae76c0298b2cd135dc851b9dfcf927a9550f0db543b9ecfbd89"),
      of_views("bbcsport", "BBCSport", "Greene and Cunningham", "views/BBCSport.mat",
               "98dbf2c405c132cc7e6558fd5da904626e7069915c510392e71baeaf4925d708"),
      of_views("orl", "ORL views", "Descriptors of the AT&T faces", "views/ORL_4views.mat",
               "dfd54e098f4504e617cecd084ca6319bd84ec1e6f9b2d950e1dc65f5ab49b80e"),
      of_views("prokaryotic", "Prokaryotic", "Brbić and others", "views/Prokaryotic.mat",
               "20471598a8c819fb35e94f102cda4300a3b4f2cd185d3cbe0ea06e0349a7ed7c"),
      of_views("reuters", "Reuters", "Amini, Usunier and Goutte", "views/Reuters-1200.mat",
               "cf549b72a66d7418a639a940899993c052bab9ec868fd493451cf85cd0d81d14"),
      of_views("webkb", "WebKB", "Blum and Mitchell", "views/WebKB.mat",
               "a1a3e7c50dac79ade224d556e1ff371a190fbb56c174eadfe05bad74bcec52ea"),
      of_views("wikipedia", "Wikipedia", "Rasiwasia and others", "views/Wikipedia-test.mat",
               "c31d313a4e0e2ad699446782ac492119bc57e8b23ce620e4326cafb560870552"),
      {"email",
       "email-Eu-core",
       "Stanford Network Analysis Project",
       Layout::edges_then_labels,
       "",
       {{"email-Eu-core.txt", email_origin,
         "e37f128066b9130c8b87ce2479cde08bd7b2e19439e95a71123a3ee41e60feb1"},
        {"email-Eu-core-department-labels.txt", email_origin,
         "ccbcbcab60811d3d6ad1100c768027bdee3b68237275bfd2c5a44f72c13f9c64"}}},
  };
  return sources;
}

const DataSource& source_named(const std::string& name) {
  std::string keys;
  for (const DataSource& source : data_sources()) {
    if (lower_case(name) == source.key || lower_case(name) == lower_case(source.title)) {
      return source;
    }
    keys += concat(keys.empty() ? "" : ", ", source.key);
  }
  reject("the data set ", excerpt(name), " is unknown; the valid names are ", keys);
}

Path data_cache() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != 0) {
    return Path(cache) / "gramsmith";
  }
  const char* home = std::getenv("HOME");
  if (home == nullptr) {
    reject("HOME is not set, so there is no cache; give a folder by --data");
  }
  return Path(home) / ".cache" / "gramsmith";
}

}  // namespace gramsmith::detail
