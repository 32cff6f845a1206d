// The command line of `xlawire`.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "io/output.hpp"
#include "io/terminal.hpp"
#include "xlawire/text/quoting.hpp"

namespace xlawire::tool {
namespace {

constexpr int kFailed = 1;
constexpr int kMisused = 2;

constexpr const char* kAboutInput =
    "FILE may be binary, framed, protobuf text, JSON or HLO text, gzipped or not;\n"
    "- is standard input.\n"
    "Exit status: 0 for success, 1 for a bad file or a failed write, 2 for a bad command line.";

// Where several values may stand, CLI11 reads `[a,b]` as two, and has no setting against that. So
// such a word passes through it with a zero at its end, which no real argument can hold.
void shield_brackets(std::string& word) {
  if (word.starts_with('[')) word += '\0';
}
void unshield_brackets(std::string& word) { std::erase(word, '\0'); }

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "xlawire " XLAWIRE_VERSION);
    app_.require_subcommand(0, 1);
    app_.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
      return "xlawire: " + printable(error.what()) + "\nSee xlawire --help.\n";
    });
    add_info();
    add_check();
    add_print();
    add_convert();
    add_tensors();
    add_schema_diff();
    app_.footer(
        footer("  xlawire info dump/*.pb\n"
               "  xlawire print module.pb --hlo\n"
               "  xlawire check module.hlo\n"
               "  xlawire print snapshot.pb --field 'hlo.hlo_module.computations[0]'\n"
               "  xlawire convert module.hlo.pb.gz -o module.txt\n"
               "  xlawire tensors snapshot.pb -o arrays\n"));
  }

  int run(std::vector<std::string> words) {
    if (!words.empty()) check_subcommand(words[0]);
    if (!words.empty() && (words[0] == "info" || words[0] == "check"))
      std::ranges::for_each(words, shield_brackets);
    // CLI11 takes them from the back.
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      const bool wanted_help = app_.exit(error) == 0;
      if (!std::cout.flush()) throw system_failure("standard output");
      return wanted_help ? 0 : kMisused;
    }
    if (!app_.get_subcommands().empty()) return status_;
    std::cerr << app_.help();
    return kMisused;
  }

 private:
  void check_subcommand(const std::string& word) const {
    if (word.starts_with('-')) return;
    std::string names;
    for (const CLI::App* command : app_.get_subcommands({})) {
      if (command->get_name() == word) return;
      names += concat({names.empty() ? "" : ", ", command->get_name()});
    }
    throw Misuse(concat({"unknown subcommand '", word, "'; the subcommands are ", names}));
  }

  static std::string footer(const std::string& examples) {
    return "Examples:\n" + examples + "\n" + kAboutInput;
  }

  CLI::App& add_command(const char* name, const char* purpose, const char* examples) {
    return *app_.add_subcommand(name, purpose)->footer(footer(examples));
  }

  static void add_read_options(CLI::App& command, ReadOptions& options) {
    command.add_option("--type", options.type, "The message type, if the content does not tell")
        ->type_name("TYPE");
    command
        .add_option("--max-unzipped", options.max_unzipped,
                    "The most that a gzip may expand to; by default " +
                        std::to_string(kDefaultMaxUnzipped >> 30) + "GiB")
        ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
        ->type_name("SIZE");
  }

  static void add_source(CLI::App& command, Source& source) {
    command.add_option("FILE", source.path, "The file to read")->type_name("")->required();
    add_read_options(command, source.options);
  }

  void add_files(CLI::App& command) {
    command.add_option("FILE", files_.paths, "The files to read")->type_name("")->required();
    add_read_options(command, files_.reading);
  }

  const FilesOptions& files() {
    std::ranges::for_each(files_.paths, unshield_brackets);
    unshield_brackets(files_.reading.type);
    return files_;
  }

  void add_content_options(CLI::App& command) {
    command.add_option("--field", convert_.field, "Only this part, such as computations[0].name")
        ->type_name("PATH");
    command.add_flag("--strip-metadata", convert_.strip_metadata,
                     "Drop op metadata, stack frames and the module's ids");
    command.add_flag("--drop-unknown", convert_.drop_unknown,
                     "Drop unknown fields, and what else the output cannot carry");
    command.add_flag("--drop-nan-payloads", convert_.drop_nan_payloads,
                     "Let JSON write every NaN as \"NaN\"");
  }

  void add_info() {
    CLI::App& command = add_command("info", "Say what files hold",
                                    "  xlawire info dump/*.pb\n"
                                    "  xlawire info --json module.pb | jq .instructions\n");
    add_files(command);
    command.add_flag("--json", as_json_, "One line of JSON for each file, with nothing shortened");
    command.callback([this] { status_ = info(files(), as_json_) ? 0 : kFailed; });
  }

  void add_check() {
    CLI::App& command = add_command("check", "Find what XLA would refuse in modules and snapshots",
                                    "  xlawire check module.hlo dump/*.hlo.pb\n");
    add_files(command);
    command.callback([this] { status_ = check(files()) ? 0 : kFailed; });
  }

  void add_print() {
    CLI::App& command =
        add_command("print", "Show a message or a part of it as text or JSON, or a module as HLO",
                    "  xlawire print module.pb --hlo | less\n"
                    "  xlawire print snapshot.pb --field 'arguments[0].shape' --json\n");
    add_source(command, convert_.source);
    CLI::Option* json = command.add_flag("--json", as_json_, "JSON instead of protobuf text");
    CLI::Option* hlo =
        command.add_flag("--hlo", as_hlo_, "The module as HLO text, as XLA prints it")
            ->excludes(json);
    command
        .add_flag("--large-constants", convert_.large_constants, "Show the values of all constants")
        ->needs(hlo);
    add_content_options(command);
    command.callback([this] {
      convert_.syntax = as_json_ ? Syntax::kJson : Syntax::kText;
      if (as_hlo_) convert_.syntax = Syntax::kHlo;
      convert_.is_for_reading = true;
      convert(convert_);
    });
  }

  void add_convert() {
    CLI::App& command =
        add_command("convert", "Write a message, or a part of it, as binary, text, JSON or HLO",
                    "  xlawire convert module.pb -o module.txt\n"
                    "  xlawire convert snapshot.pb --field hlo.hlo_module -o module.pb\n"
                    "  xlawire convert module.pb --strip-metadata -o - | sha256sum\n");
    add_source(command, convert_.source);
    command
        .add_option("-o,--output", convert_.output,
                    "The file to write, gzipped if named *.gz; - is standard output")
        ->type_name("OUT")
        ->required();
    command
        .add_option("--to", syntax_,
                    "The output's format; by default that of its name, else binary")
        ->type_name("FORMAT")
        ->check(CLI::IsMember({"binary", "text", "json", "hlo"}));
    add_content_options(command);
    CLI::Option* renumber =
        command.add_flag("--renumber")
            ->description("Give the module ids without gaps, which today's XLA loads cheaply");
    CLI::Option* as_int = command.add_flag("--renumber-int")
                              ->description("Give it ids that fit an int, for older compilers")
                              ->excludes(renumber);
    command.add_flag("--zero-elided", convert_.zero_elided,
                     "Fill in zeros for constants that an HLO text leaves out");
    command.callback([this, renumber, as_int] {
      if (*renumber) convert_.renumber = Ids::kDense;
      if (*as_int) convert_.renumber = Ids::kInt;
      if (syntax_ == "hlo") convert_.syntax = Syntax::kHlo;
      if (syntax_ == "binary") convert_.syntax = Syntax::kBinary;
      if (syntax_ == "text") convert_.syntax = Syntax::kText;
      if (syntax_ == "json") convert_.syntax = Syntax::kJson;
      convert(convert_);
    });
  }

  void add_tensors() {
    CLI::App& command = add_command("tensors", "Write arguments and results as NumPy files",
                                    "  xlawire tensors snapshot.pb -o arrays\n");
    add_source(command, tensors_.source);
    command
        .add_option("-o,--output", tensors_.folder, "The folder for arg0.npy, result.npy and so on")
        ->type_name("DIR")
        ->required();
    command.add_flag("--replace", tensors_.replace,
                     "Remove the tensors that DIR has from an earlier run");
    command.callback([this] { tensors(tensors_); });
  }

  void add_schema_diff() {
    CLI::App& command = *app_.add_subcommand("schema-diff", "List what a newer XLA has added");
    command.footer(
        "Example, in a checkout of XLA:\n"
        "  protoc --include_imports -o xla.binpb xla/pjrt/proto/compile_options.proto\n"
        "  xlawire schema-diff xla.binpb");
    command.add_option("FILE", convert_.source.path, "A FileDescriptorSet")
        ->type_name("")
        ->required();
    command.callback([this] { schema_diff(convert_.source.path); });
  }

  CLI::App app_{"Opens, checks and converts the files that XLA dumps.", "xlawire"};
  FilesOptions files_;
  ConvertOptions convert_;
  TensorsOptions tensors_;
  std::string syntax_;
  bool as_json_ = false;
  bool as_hlo_ = false;
  int status_ = 0;
};

}  // namespace
}  // namespace xlawire::tool

int main(int count, char** arguments) {
  using namespace xlawire::tool;
  handle_signals();
  try {
    return CommandLine().run({arguments + std::min(count, 1), arguments + count});
  } catch (const Misuse& misuse) {
    say(misuse.what());
    return kMisused;
  } catch (const Failure& failure) {
    say(failure);
  } catch (const std::bad_alloc&) {
    say("out of memory");
  } catch (const std::exception& failure) {
    say(failure.what());
  }
  return kFailed;
}
