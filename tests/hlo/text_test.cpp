// Printing and parsing HLO text. tests/hlo/against_xla.py compares both with XLA.
#include <bit>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <sstream>

#include "hlo/modules.hpp"

namespace xlawire::testing {
namespace {

std::string exact(const HloModuleProto& module) { return hlo::to_exact_text(module).value(); }

std::string parse_error(std::string_view text, const hlo::ParseOptions& options = {}) {
  const auto module = hlo::from_text(text, options);
  return module ? "" : module.error().message() + "\n" + module.error().excerpt;
}

// The order of computations and frames follows the ids, which a text does not have.
std::multiset<std::string> sorted_lines(const HloModuleProto& module) {
  std::istringstream text(hlo::to_exact_text(module, {.metadata = false}).value());
  std::multiset<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.insert(line);
  return lines;
}
auto stacks_of(const HloModuleProto& module) {
  std::map<std::string_view, std::pair<String, std::vector<hlo::StackFrame>>> stacks;
  const hlo::Graph graph = hlo::Graph::of(module).value();
  for (const hlo::Node node : graph.nodes())
    stacks[node->name] = {node->metadata->op_name, hlo::stack_of(node)};
  return stacks;
}

TEST(HloText, TheCasesHaveEveryOpcodeAndAttribute) {
  std::map<hlo::Opcode, std::string> lines;
  for (const std::string& text : cases()) {
    const HloModuleProto module = parsed(text);
    const hlo::Graph graph = hlo::Graph::of(module).value();
    const std::string printed = exact(module);
    for (const hlo::Node node : graph.nodes()) {
      const std::size_t start = printed.find("%" + node->name + " = ");
      lines[node.opcode()] += printed.substr(start, printed.find('\n', start) - start);
    }
  }
  for (const hlo::detail::OpcodeRow& row : hlo::detail::kOpcodeRows) {
    EXPECT_TRUE(lines.contains(row.opcode) || row.name.empty() || hlo::is_retired(row.opcode))
        << row.name;
  }
  for (const hlo::detail::Attribute& row : hlo::detail::kAttributes) {
    const auto shows_it = [&](const auto& entry) {
      return row.opcodes.has(entry.first) &&
             entry.second.find(", " + std::string(row.name) + "=") != std::string::npos;
    };
    const bool is_old = row.presence == hlo::detail::Presence::kReadOnly ||
                        std::ranges::none_of(
                            lines, [&](const auto& entry) { return row.opcodes.has(entry.first); });
    EXPECT_TRUE(is_old || std::ranges::any_of(lines, shows_it)) << row.name;
  }
}

TEST(HloText, AnExactTextReadsBackTheSame) {
  std::vector<HloModuleProto> modules = real_modules();
  for (const std::string& text : cases()) modules.push_back(parsed(text));
  for (const HloModuleProto& module : modules) {
    const HloModuleProto again = parsed(exact(module));
    EXPECT_TRUE(sorted_lines(again) == sorted_lines(module)) << module.name;
    EXPECT_TRUE(stacks_of(again) == stacks_of(module)) << module.name;
    EXPECT_THAT(problems_in(again), IsEmpty());
  }
}

TEST(HloText, FloatsReadBackBitForBit) {
  std::mt19937_64 random(1);
  HloModuleProto module =
      parsed(in_module("f = f32[999] constant({...})\n d = f64[999] constant({...})"));
  ASSERT_TRUE(hlo::fill_elided_constants(module));
  for (float& f : named(module, "f").literal.mut().f32s)
    f = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
  for (double& d : named(module, "d").literal.mut().f64s) d = std::bit_cast<double>(random());
  HloModuleProto again = parsed(exact(module));
  for (const char* name : {"f", "d"}) {
    EXPECT_TRUE(encode(*named(again, name).literal).value() ==
                encode(*named(module, name).literal).value());
  }
}

TEST(HloText, KeepsTheHeadersSettings) {
  const auto both = hlo::from_text(read_file(data_path("hlo/transfers.hlo"))).value();
  EXPECT_EQ(both.config->num_partitions, 2);
  EXPECT_THAT(hlo::to_text(both), HasSubstr(", replica_count=2, num_partitions=2\n"));
}

TEST(HloText, ReadsTheFormsOf2019) {
  const HloModuleProto module = case_named("old/forms_of_2019");
  EXPECT_THAT(problems_in(module), IsEmpty());
  EXPECT_EQ(line_of(module, "less-than.5"),
            "%less-than.5 = pred[2]{0} compare(%custom-call.4, %constant.2), direction=LT");
  EXPECT_THAT(line_of(module, "custom-call.4"),
              HasSubstr(R"(frontend_attributes={mode="fast"}, backend_config={"a":1})"));
}

TEST(HloText, LineEndsAndAByteOrderMarkChangeNothing) {
  for (const std::string& text : cases()) {
    std::string windows = "\xef\xbb\xbf";
    for (const char c : text) windows += c == '\n' ? std::string("\r\n") : std::string(1, c);
    EXPECT_TRUE(encode(parsed(windows)).value() == encode(parsed(text)).value());
  }
}

TEST(HloText, EqualShapesAndMetadataCanBeEditedApart) {
  std::string lines;
  for (const char name : std::string_view("abcde")) {
    lines +=
        name + std::string(" = f32[2]{0} iota(), iota_dimension=0, metadata={op_name=\"same\"}\n");
  }
  HloModuleProto module =
      parsed(in_module(lines + "f = f32[2]{0} iota(), iota_dimension=0, metadata={op_name=\"}\"}"));
  EXPECT_EQ(&*named(module, "d").shape, &*named(module, "e").shape);
  named(module, "d").shape.mut().dimensions[0] = 3;
  named(module, "d").metadata.mut().op_name = "other";
  const Box<OpMetadata> kept = std::move(named(module, "c").metadata);
  EXPECT_EQ(line_of(module, "e"),
            R"(%e = f32[2]{0} iota(), iota_dimension=0, metadata={op_name="same"})");
  module = {};
  EXPECT_EQ(kept->op_name, "same");
}

TEST(HloText, PartsParseAndPrintAlone) {
  EXPECT_EQ(shape("f32[2,3]"), make_shape(PrimitiveType::kF32, {2, 3}));
  EXPECT_EQ(hlo::literal_from_text("s32[2] {1, -2}").value(),
            make_literal(shape("s32[2]"), {1, -2}).value());
  const std::string sharding = "{devices=[2,1,2]<=[4] last_tile_dim_replicate}";
  EXPECT_EQ(hlo::to_text(hlo::sharding_from_text(sharding).value()), sharding);
  EXPECT_FALSE(hlo::shape_from_text("f32[2] more"));
  const HloModuleProto module = parsed(in_module("x = f32[] parameter(0)"));
  EXPECT_EQ(hlo::to_text(hlo::Graph::of(module).value().entry()),
            "ENTRY %main (x: f32[]) -> f32[] {\n  ROOT %x = f32[] parameter(0)\n}");
}

TEST(HloText, OptionsLeaveOutMetadataAndShowConstants) {
  EXPECT_THAT(hlo::to_text(case_named("annotations"), {.metadata = false}),
              Not(::testing::AnyOf(HasSubstr("FileNames"), HasSubstr(", metadata="))));
  EXPECT_THAT(line_of(case_named("literals"), "large"), HasSubstr("constant({...})"));
  EXPECT_THAT(hlo::to_text(case_named("literals"), {.large_constants = true}),
              HasSubstr("{ 10, 11, 12 }"));
}

TEST(HloText, ASinkCanStopThePrinter) {
  int chunks = 0;
  EXPECT_FALSE(
      hlo::write_text(real_modules().at(0), [&](std::string_view) { return ++chunks < 2; }));
  EXPECT_EQ(chunks, 2);
}

TEST(HloText, ABrokenModulePrints) {
  for (const auto& file : std::filesystem::directory_iterator(data_path("hlo/broken"))) {
    const std::string text = hlo::to_text(decode<HloModuleProto>(read_file(file)).value());
    EXPECT_THAT(text, HasSubstr(file.path().stem() == "dangling" ? "divide(%?999, " : " divide(%"));
  }
}

TEST(HloText, StringsStayInTheirQuotes) {
  const std::string evil = "a\"}\n\x1b[2J\\ \xe2\x80\xae";
  HloModuleProto module = case_named("calls");
  HloInstructionProto& op = named(module, "plain");
  op.custom_call_target = op.metadata.mut().op_name = evil;
  op.frontend_attributes.mut().map[evil] = "{" + evil + "}";
  op.backend_config = "{\"\x1b\"}";
  HloModuleProto again = parsed(exact(module));
  EXPECT_EQ(line_of(again, "plain"), line_of(module, "plain"));
  EXPECT_EQ(named(again, "plain").frontend_attributes, op.frontend_attributes);
  module.name = op.name = op.opcode = evil;
  EXPECT_TRUE(std::ranges::all_of(hlo::to_text(module),
                                  [](char c) { return c == '\n' || (c >= ' ' && c < 0x7f); }));
}

TEST(HloText, AnErrorShowsItsLine) {
  EXPECT_EQ(parse_error("ENTRY main {\n  x = f32[2,] parameter(0)\n  y = f32[2] add(x; x)\n}"),
            "line 3, column 19: expected ',' or ')', found ';'\n"
            "  y = f32[2] add(x; x)\n"
            "                  ^");
  const std::map<std::string, std::string> errors{
      {"y = f32[] negate(z)", "no instruction before this one is named z"},
      {"x = f32[] negate(x)", "has an instruction x already"},
      {"y = f32[] call(x), to_apply=minus", "no computation is named minus"},
      {"y = f32[1] slice(x)", "needs the attribute 'slice'"},
      {"y = s8[] constant(128)", "out of range"},
      {"y = s32[2] constant({1, 2, 3})", "2"},
      {"y = f32[] negate(s32[] x)", "s32[]"},
      {"y = f32[] negate(x), metadata={op_name=\"", "not closed"}};
  for (const auto& [line, error] : errors) {
    EXPECT_THAT(parse_error(in_module("x = f32[] parameter(0)\n" + line)),
                ::testing::AllOf(HasSubstr("line 9, "), HasSubstr(error)));
  }
}

TEST(HloText, EveryCutOfATextIsAnErrorOrAModule) {
  const std::string text = read_file(data_path("hlo/by_hand.hlo"));
  std::size_t refused = 0;
  for (std::size_t size = 0; size != text.size(); ++size) {
    const std::vector<char> cut(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(size));
    refused += hlo::from_text({cut.data(), size}) ? 0U : 1U;
  }
  EXPECT_GT(refused, text.size() - 10);
}

TEST(HloText, AnElidedConstantGetsNoValue) {
  HloModuleProto module = parsed(in_module("big = f32[1000000000000] constant({...})"));
  EXPECT_FALSE(named(module, "big").literal);
  EXPECT_EQ(hlo::find_elided_constant(module).value().instruction, "big");
  EXPECT_FALSE(hlo::has_fault(hlo::verify(module)));
  EXPECT_THAT(exact(module), HasSubstr("constant({...})"));
  EXPECT_THAT(hlo::fill_elided_constants(module).error().text, HasSubstr("too large"));
}

TEST(HloText, AnUnknownAttributeIsRefusedOrListed) {
  std::string lines;
  for (const char name : std::string_view("abcd"))
    lines += name + std::string(" = f32[] constant(0), metadata={mood=1}\n");
  const std::string text = in_module(lines + "y = f32[] negate(a), turbo={a=\"}\",b=(1,2)}");
  EXPECT_THAT(parse_error(text), HasSubstr("metadata has no attribute 'mood'"));
  hlo::SkippedAttributes skipped;
  EXPECT_EQ(parse_error(text, {.skipped = &skipped}), "");
  EXPECT_EQ(skipped.names.size(), 5U);
  EXPECT_EQ(skipped.names.back(), "negate.turbo");
}

TEST(HloText, RefusesToLoseWhatChangesTheProgram) {
  HloModuleProto module = case_named("calls");
  named(module, "called").output_operand_aliasing.emplace_back();
  EXPECT_EQ(hlo::to_exact_text(module).error().message(),
            "main: called: HLO text has no place for the aliases of a call");
  EXPECT_TRUE(hlo::to_exact_text(module, {.allow_loss = true}));
  module = case_named("calls");
  module.host_program_shape.mut().result.mut().element_type = PrimitiveType{76};
  EXPECT_THAT(hlo::to_exact_text(module).error().text, HasSubstr("cannot spell the shape type76"));
  const std::string field_999 = "\xb8\x3e\x01";
  module = decode<HloModuleProto>(encode(case_named("calls")).value() + field_999).value();
  EXPECT_THAT(hlo::to_exact_text(module).error().text,
              HasSubstr("unknown fields of HloModuleProto"));
}

TEST(HloText, NestingAndMemoryAreLimited) {
  const auto code = [](const std::string& lines) {
    return hlo::from_text(in_module(lines)).error().code;
  };
  const auto repeated = [](std::string_view part) {
    std::string text;
    for (int i = 0; i != 10'000; ++i) text += part;
    return text;
  };
  EXPECT_EQ(code("x = " + repeated("(")), TextErrorCode::kTooDeep);
  EXPECT_EQ(code("x = " + repeated("negate(")), TextErrorCode::kTooDeep);
  EXPECT_EQ(code(repeated("x = f32[] call(), to_apply={")), TextErrorCode::kTooDeep);
  EXPECT_EQ(code("x = f32[1000000000000] constant(1)"), TextErrorCode::kMemory);
  std::string doubling = "t0 = f32[] parameter(0)\n";
  for (int i = 0; i != 60; ++i) {
    const std::string last = "t" + std::to_string(i);
    doubling +=
        detail::concatenate({"t", std::to_string(i + 1), " = tuple(", last, ", ", last, ")\n"});
  }
  EXPECT_EQ(hlo::from_text(in_module(doubling), {.limits = {.max_memory = 1 << 20}}).error().code,
            TextErrorCode::kMemory);
}

}  // namespace
}  // namespace xlawire::testing
