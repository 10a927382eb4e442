// The tables hold 256 colours each, as six hexadecimal digits, sampled from Matplotlib.
//
// viridis, magma, inferno: Nathaniel J. Smith, Stefan van der Walt, and Eric Firing (viridis); CC0.
// turbo: Anton Mikhailov; copyright 2019 Google LLC, Apache-2.0.
// coolwarm: Kenneth Moreland, "Diverging Color Maps for Scientific Visualization", 2009.
// categorical: the Tableau 10 colours, as Matplotlib has them.
// cyclic: a circle in Björn Ottosson's Oklab, "A perceptual color space for image processing",
// 2020.
#include "present/layers/colormaps.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/mat3x3.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

namespace transom::present {
namespace {

constexpr const char* viridis =
    "44015444025645045745055946075a46085c460a5d460b5e470d60470e61471063471164471365481467481668"
    "48176948186a481a6c481b6d481c6e481d6f481f70482071482173482374482475482576482677482878482979"
    "472a7a472c7a472d7b472e7c472f7d46307e46327e46337f463480453581453781453882443983443a83443b84"
    "433d84433e85423f854240864241864142874144874045884046883f47883f48893e49893e4a893e4c8a3d4d8a"
    "3d4e8a3c4f8a3c508b3b518b3b528b3a538b3a548c39558c39568c38588c38598c375a8c375b8d365c8d365d8d"
    "355e8d355f8d34608d34618d33628d33638d32648e32658e31668e31678e31688e30698e306a8e2f6b8e2f6c8e"
    "2e6d8e2e6e8e2e6f8e2d708e2d718e2c718e2c728e2c738e2b748e2b758e2a768e2a778e2a788e29798e297a8e"
    "297b8e287c8e287d8e277e8e277f8e27808e26818e26828e26828e25838e25848e25858e24868e24878e23888e"
    "23898e238a8d228b8d228c8d228d8d218e8d218f8d21908d21918c20928c20928c20938c1f948c1f958b1f968b"
    "1f978b1f988b1f998a1f9a8a1e9b8a1e9c891e9d891f9e891f9f881fa0881fa1881fa1871fa28720a38620a486"
    "21a58521a68522a78522a88423a98324aa8325ab8225ac8226ad8127ad8128ae8029af7f2ab07f2cb17e2db27d"
    "2eb37c2fb47c31b57b32b67a34b67935b77937b87838b9773aba763bbb753dbc743fbc7340bd7242be7144bf70"
    "46c06f48c16e4ac16d4cc26c4ec36b50c46a52c56954c56856c66758c7655ac8645cc8635ec96260ca6063cb5f"
    "65cb5e67cc5c69cd5b6ccd5a6ece5870cf5773d05675d05477d1537ad1517cd2507fd34e81d34d84d44b86d549"
    "89d5488bd6468ed64590d74393d74195d84098d83e9bd93c9dd93ba0da39a2da37a5db36a8db34aadc32addc30"
    "b0dd2fb2dd2db5de2bb8de29bade28bddf26c0df25c2df23c5e021c8e020cae11fcde11dd0e11cd2e21bd5e21a"
    "d8e219dae319dde318dfe318e2e418e5e419e7e419eae51aece51befe51cf1e51df4e61ef6e620f8e621fbe723"
    "fde725";

constexpr const char* magma =
    "00000401000501010601010802010902020b02020d03030f03031204041405041606051806051a07061c08071e"
    "0907200a08220b09240c09260d0a290e0b2b100b2d110c2f120d31130d34140e36150e38160f3b180f3d19103f"
    "1a10421c10441d11471e114920114b21114e22115024125325125527125829115a2a115c2c115f2d11612f1163"
    "31116533106734106936106b38106c390f6e3b0f703d0f713f0f72400f74420f75440f76451077471078491078"
    "4a10794c117a4e117b4f127b51127c52137c54137d56147d57157e59157e5a167e5c167f5d177f5f187f601880"
    "621980641a80651a80671b80681c816a1c816b1d816d1d816e1e81701f81721f81732081752181762181782281"
    "7922827b23827c23827e24828025828125818326818426818627818827818928818b29818c29818e2a81902a81"
    "912b81932b80942c80962c80982d80992d809b2e7f9c2e7f9e2f7fa02f7fa1307ea3307ea5317ea6317da8327d"
    "aa337dab337cad347cae347bb0357bb2357bb3367ab5367ab73779b83779ba3878bc3978bd3977bf3a77c03a76"
    "c23b75c43c75c53c74c73d73c83e73ca3e72cc3f71cd4071cf4070d0416fd2426fd3436ed5446dd6456cd8456c"
    "d9466bdb476adc4869de4968df4a68e04c67e24d66e34e65e44f64e55064e75263e85362e95462ea5661eb5760"
    "ec5860ed5a5fee5b5eef5d5ef05f5ef1605df2625df2645cf3655cf4675cf4695cf56b5cf66c5cf66e5cf7705c"
    "f7725cf8745cf8765cf9785df9795df97b5dfa7d5efa7f5efa815ffb835ffb8560fb8761fc8961fc8a62fc8c63"
    "fc8e64fc9065fd9266fd9467fd9668fd9869fd9a6afd9b6bfe9d6cfe9f6dfea16efea36ffea571fea772fea973"
    "feaa74feac76feae77feb078feb27afeb47bfeb67cfeb77efeb97ffebb81febd82febf84fec185fec287fec488"
    "fec68afec88cfeca8dfecc8ffecd90fecf92fed194fed395fed597fed799fed89afdda9cfddc9efddea0fde0a1"
    "fde2a3fde3a5fde5a7fde7a9fde9aafdebacfcecaefceeb0fcf0b2fcf2b4fcf4b6fcf6b8fcf7b9fcf9bbfcfbbd"
    "fcfdbf";

constexpr const char* inferno =
    "00000401000501010601010802010a02020c02020e03021004031204031405041706041907051b08051d09061f"
    "0a07220b07240c08260d08290e092b10092d110a30120a32140b34150b37160b39180c3c190c3e1b0c411c0c43"
    "1e0c451f0c48210c4a230c4c240c4f260c51280b53290b552b0b572d0b592f0a5b310a5c320a5e340a5f360961"
    "3809623909633b09643d09653e0966400a67420a68440a68450a69470b6a490b6a4a0c6b4c0c6b4d0d6c4f0d6c"
    "510e6c520e6d540f6d550f6d57106e59106e5a116e5c126e5d126e5f136e61136e62146e64156e65156e67166e"
    "69166e6a176e6c186e6d186e6f196e71196e721a6e741a6e751b6e771c6d781c6d7a1d6d7c1d6d7d1e6d7f1e6c"
    "801f6c82206c84206b85216b87216b88226a8a226a8c23698d23698f2469902568922568932667952667972766"
    "9827669a28659b29649d29649f2a63a02a63a22b62a32c61a52c60a62d60a82e5fa92e5eab2f5ead305dae305c"
    "b0315bb1325ab3325ab43359b63458b73557b93556ba3655bc3754bd3853bf3952c03a51c13a50c33b4fc43c4e"
    "c63d4dc73e4cc83f4bca404acb4149cc4248ce4347cf4446d04545d24644d34743d44842d54a41d74b3fd84c3e"
    "d94d3dda4e3cdb503bdd513ade5238df5337e05536e15635e25734e35933e45a31e55c30e65d2fe75e2ee8602d"
    "e9612bea632aeb6429eb6628ec6726ed6925ee6a24ef6c23ef6e21f06f20f1711ff1731df2741cf3761bf37819"
    "f47918f57b17f57d15f67e14f68013f78212f78410f8850ff8870ef8890cf98b0bf98c0af98e09fa9008fa9207"
    "fa9407fb9606fb9706fb9906fb9b06fb9d07fc9f07fca108fca309fca50afca60cfca80dfcaa0ffcac11fcae12"
    "fcb014fcb216fcb418fbb61afbb81dfbba1ffbbc21fbbe23fac026fac228fac42afac62df9c72ff9c932f9cb35"
    "f8cd37f8cf3af7d13df7d340f6d543f6d746f5d949f5db4cf4dd4ff4df53f4e156f3e35af3e55df2e661f2e865"
    "f2ea69f1ec6df1ed71f1ef75f1f179f2f27df2f482f3f586f3f68af4f88ef5f992f6fa96f8fb9af9fc9dfafda1"
    "fcffa4";

constexpr const char* turbo =
    "30123b32154333184a341b51351e5836215f37246638276d392a733a2d793b2f803c32863d358b3e38913f3b97"
    "3f3e9c4040a24143a74146ac4249b1424bb5434eba4451bf4454c34456c74559cb455ccf455ed34661d64664da"
    "4666dd4669e0466be3476ee64771e94773eb4776ee4778f0477bf2467df44680f64682f84685fa4687fb458afc"
    "458cfd448ffe4391fe4294ff4196ff4099ff3e9bfe3d9efe3ba0fd3aa3fc38a5fb37a8fa35abf833adf731aff5"
    "2fb2f42eb4f22cb7f02ab9ee28bceb27bee925c0e723c3e422c5e220c7df1fc9dd1ecbda1ccdd81bd0d51ad2d2"
    "1ad4d019d5cd18d7ca18d9c818dbc518ddc218dec018e0bd19e2bb19e3b91ae4b61ce6b41de7b21fe9af20eaac"
    "22ebaa25eca727eea42aefa12cf09e2ff19b32f29835f39438f4913cf58e3ff68a43f78746f8844af8804ef97d"
    "52fa7a55fa7659fb735dfc6f61fc6c65fd6969fd666dfe6271fe5f75fe5c79fe597dff5680ff5384ff5188ff4e"
    "8bff4b8fff4992ff4796fe4499fe429cfe409ffd3fa1fd3da4fc3ca7fc3aa9fb39acfb38affa37b1f936b4f836"
    "b7f735b9f635bcf534bef434c1f334c3f134c6f034c8ef34cbed34cdec34d0ea34d2e935d4e735d7e535d9e436"
    "dbe236dde037dfdf37e1dd37e3db38e5d938e7d739e9d539ebd339ecd13aeecf3aefcd3af1cb3af2c93af4c73a"
    "f5c53af6c33af7c13af8be39f9bc39faba39fbb838fbb637fcb336fcb136fdae35fdac34fea933fea732fea431"
    "fea130fe9e2ffe9b2dfe992cfe962bfe932afe9029fd8d27fd8a26fc8725fc8423fb8122fb7e21fa7b1ff9781e"
    "f9751df8721cf76f1af66c19f56918f46617f36315f26014f15d13f05b12ef5811ed5510ec530feb500eea4e0d"
    "e84b0ce7490ce5470be4450ae2430ae14109df3f08dd3d08dc3b07da3907d83706d63506d43305d23105d02f05"
    "ce2d04cc2b04ca2a04c82803c52603c32503c12302be2102bc2002b91e02b71d02b41b01b21a01af1801ac1701"
    "a91601a71401a41301a112019e10019b0f01980e01950d01920b018e0a018b09028808028507028106027e0502"
    "7a0403";

constexpr const char* coolwarm =
    "3b4cc03c4ec23d50c33e51c53f53c64055c84257c94358cb445acc455cce465ecf485fd14961d24a63d34b64d5"
    "4c66d64e68d84f69d9506bda516ddb536edd5470de5572df5673e05875e15977e35a78e45b7ae55d7ce65e7de7"
    "5f7fe86180e96282ea6384eb6485ec6687ed6788ee688aef6a8bef6b8df06c8ff16e90f26f92f37093f37295f4"
    "7396f57597f67699f6779af7799cf87a9df87b9ff97da0f97ea1fa80a3fa81a4fb82a6fb84a7fc85a8fc86a9fc"
    "88abfd89acfd8badfd8caffe8db0fe8fb1fe90b2fe92b4fe93b5fe94b6ff96b7ff97b8ff98b9ff9abbff9bbcff"
    "9dbdff9ebeff9fbfffa1c0ffa2c1ffa3c2fea5c3fea6c4fea7c5fea9c6fdaac7fdabc8fdadc9fdaec9fcafcafc"
    "b1cbfcb2ccfbb3cdfbb5cdfab6cefab7cff9b9d0f9bad0f8bbd1f8bcd2f7bed2f6bfd3f6c0d4f5c1d4f4c3d5f4"
    "c4d5f3c5d6f2c6d6f1c7d7f0c9d7f0cad8efcbd8eeccd9edcdd9eccedaebcfdaead1dae9d2dbe8d3dbe7d4dbe6"
    "d5dbe5d6dce4d7dce3d8dce2d9dce1dadce0dbdcdedcdddddddcdcdedcdbdfdbd9e0dbd8e1dad6e2dad5e3d9d3"
    "e4d9d2e5d8d1e6d7cfe7d7cee8d6cce9d5cbead5c9ead4c8ebd3c6ecd3c5edd2c3edd1c2eed0c0efcfbfefcebd"
    "f0cdbbf1cdbaf1ccb8f2cbb7f2cab5f2c9b4f3c8b2f3c7b1f4c6aff4c5adf5c4acf5c2aaf5c1a9f5c0a7f6bfa6"
    "f6bea4f6bda2f7bca1f7ba9ff7b99ef7b89cf7b79bf7b599f7b497f7b396f7b194f7b093f7af91f7ad90f7ac8e"
    "f7aa8cf7a98bf7a889f7a688f6a586f6a385f6a283f5a081f59f80f59d7ef59c7df49a7bf4987af39778f39577"
    "f39475f29274f29072f18f71f18d6ff08b6ef08a6cef886bee8669ee8468ed8366ec8165ec7f63eb7d62ea7b60"
    "e97a5fe9785de8765ce7745be67259e57058e46e56e36c55e36b54e26952e16751e0654fdf634ede614ddd5f4b"
    "dc5d4ada5a49d95847d85646d75445d65244d55042d44e41d24b40d1493fd0473dcf453ccd423bcc403acb3e38"
    "ca3b37c83836c73635c53334c43032c32e31c12b30c0282fbe242ebd1f2dbb1b2cba162bb8122ab70d28b50927"
    "b40426";

constexpr std::string_view categorical =
    "1f77b4ff7f0e2ca02cd627289467bd8c564be377c27f7f7fbcbd2217becf";

using Table = std::vector<std::array<float, 3>>;

Table from_digits(std::string_view digits) {
    Table table(digits.size() / 6);
    for (std::size_t at = 0; at < 3 * table.size(); ++at) {
        unsigned level = 0;
        std::from_chars(digits.data() + 2 * at, digits.data() + 2 * at + 2, level, 16);
        table[at / 3][at % 3] = static_cast<float>(level) / 255;
    }
    return table;
}

/// All are equally light, so that no angle stands out.
Table hue_circle() {
    const glm::dmat3 to_cones = {1,
                                 1,
                                 1,
                                 0.3963377774,
                                 -0.1055613458,
                                 -0.0894841775,
                                 0.2158037573,
                                 -0.0638541728,
                                 -1.2914855480};
    const glm::dmat3 to_light = {4.0767416621,  -1.2684380046, -0.0041960863,
                                 -3.3077115913, 2.6097574011,  -0.7034186147,
                                 0.2309699292,  -0.3413193965, 1.7076147010};
    Table table;
    for (int degrees = 0; degrees < 360; degrees += 5) {
        const double hue = degrees * std::numbers::pi / 180;
        const glm::dvec3 cones =
            to_cones * glm::dvec3(0.72, 0.12 * std::cos(hue), 0.12 * std::sin(hue));
        const glm::dvec3 light = glm::clamp(to_light * (cones * cones * cones), 0.0031308, 1.0);
        const glm::vec3 encoded = 1.055 * glm::pow(light, glm::dvec3(1 / 2.4)) - 0.055;
        table.push_back({encoded.r, encoded.g, encoded.b});
    }
    return table;
}

Table table_of(Colormap colormap) {
    switch (colormap) {
    case Colormap::magma:
        return from_digits(magma);
    case Colormap::inferno:
        return from_digits(inferno);
    case Colormap::turbo:
        return from_digits(turbo);
    case Colormap::coolwarm:
        return from_digits(coolwarm);
    case Colormap::grey:
        return {{0, 0, 0}, {1, 1, 1}};
    case Colormap::cyclic:
        return hue_circle();
    case Colormap::categorical:
        return from_digits(categorical);
    default:
        return from_digits(viridis);
    }
}

} // namespace

ColormapKind kind_of(const Colors& colors) noexcept {
    return colors.table                              ? colors.kind
           : colors.builtin == Colormap::cyclic      ? ColormapKind::cyclic
           : colors.builtin == Colormap::categorical ? ColormapKind::categorical
                                                     : ColormapKind::continuous;
}

std::uint32_t count_categories(const Colors& colors) noexcept {
    const std::size_t count = colors.table ? colors.table->size() : categorical.size() / 6;
    return kind_of(colors) == ColormapKind::categorical ? static_cast<std::uint32_t>(count) : 0;
}

std::string find_table_fault(const Colors& colors) {
    if (!colors.table) {
        return "";
    }
    const Table& table = *colors.table;
    const bool is_categorical = colors.kind == ColormapKind::categorical;
    if (const std::size_t most = is_categorical ? 256 : 65536;
        table.size() < 2 || table.size() > most) {
        return fmt::format("its {}colormap has {} colour{}; give from 2 to {}",
                           is_categorical ? "categorical " : "", table.size(),
                           table.size() == 1 ? "" : "s", most);
    }
    for (std::size_t row = 0; row < table.size(); ++row) {
        const auto [red, green, blue] = table[row];
        if (!std::ranges::all_of(table[row],
                                 [](float level) { return level >= 0 && level <= 1; })) {
            return fmt::format(
                "colour {} of its colormap is ({}, {}, {}); each channel must be from 0 to 1", row,
                red, green, blue);
        }
    }
    return "";
}

Palette palette(const Colors& colors) {
    Table table = colors.table ? *colors.table : table_of(colors.builtin);
    const ColormapKind kind = kind_of(colors);
    if (kind == ColormapKind::cyclic && table.front() != table.back()) {
        table.push_back(table.front());
    }
    if (colors.reversed) {
        std::ranges::reverse(table);
    }
    const std::size_t last = table.size() - 1;
    Palette entries = {};
    for (std::size_t entry = 0; entry < entries.size(); ++entry) {
        const bool is_stepped = kind == ColormapKind::categorical;
        const std::size_t below = std::min(entry * (is_stepped ? table.size() : last) / 255, last);
        const float share = is_stepped ? 0 : static_cast<float>(entry * last % 255) / 255;
        entries[entry] = 0xff000000U;
        for (std::size_t channel = 0; channel < 3; ++channel) {
            const float level =
                std::lerp(table[below][channel], table[std::min(below + 1, last)][channel], share);
            entries[entry] |= static_cast<std::uint32_t>(std::lround(255 * level)) << 8 * channel;
        }
    }
    return entries;
}

} // namespace transom::present
