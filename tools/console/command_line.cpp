#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <iostream>
#include <limits>
#include <utility>
#include <vector>

namespace console {
namespace {

std::string name_in(const std::string& usage) { return usage.substr(0, usage.find(' ')); }

/// " FILE EXPR".
std::string operands_of(const CLI::App& app) {
  std::string names;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional()) names += ' ' + option->get_name();
  }
  return names;
}

/// One page for the whole program: each subcommand is listed with its operands and options.
class HelpPage final : public CLI::Formatter {
 public:
  HelpPage() {
    column_width(26);
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_subcommand(const CLI::App* command) const override {
    std::stringstream out;
    const std::string usage =
        command->get_parent()->get_name() + ' ' + command->get_name() + operands_of(*command);
    CLI::detail::format_help(out, usage, command->get_description(), get_column_width());
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_positional() || option == command->get_help_ptr()) continue;
      CLI::detail::format_help(out, "    " + option->get_name() + make_option_opts(option),
                               option->get_description(), get_column_width());
    }
    return out.str();
  }
};

std::string complaint_about_operands(const CLI::App& command) {
  return command.get_name() + " takes" + operands_of(command);
}

/// For the first word that nothing took.
std::string complaint_about_extras(const CLI::App& program) {
  std::vector<std::string> extras = program.remaining(true);
  if (extras.size() > 1 && extras.front() == "--") extras.erase(extras.begin());
  const std::string word = '"' + extras.front() + '"';
  const std::vector<CLI::App*> chosen = program.get_subcommands();
  if (extras.front().starts_with('-')) {
    return chosen.empty() ? "unknown option " + word
                          : chosen.front()->get_name() + " has no option " + word;
  }
  if (!chosen.empty()) {
    return complaint_about_operands(*chosen.front()) + ", and " + word +
           " is one too many: put quotes around what has spaces";
  }
  return (program.get_subcommands({}).empty() ? "unexpected argument " : "unknown command ") + word;
}

/// CLI11 knows a subcommand's options only after its name.
void move_subcommand_first(const CLI::App& program, std::vector<std::string>& words) {
  if (words.empty() || !words.front().starts_with('-')) return;
  const auto name =
      std::ranges::find_first_of(words, program.get_subcommands({}), {}, {}, &CLI::App::get_name);
  if (name != words.end()) std::rotate(words.begin(), name, name + 1);
}

}  // namespace

void Syntax::operand(const std::string& name, std::string& target) {
  app_->add_option(name, target)->required();
}

void Syntax::operand(const std::string& name, std::filesystem::path& target) {
  const auto take = [&target](const std::string& word) {
    target = std::u8string(word.begin(), word.end());
  };
  app_->add_option_function<std::string>(name, take)->required();
}

void Syntax::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag_callback(name, [&target] { target = true; }, help);
}

void Syntax::action(const std::string& name, std::function<void()> act, const std::string& help) {
  const auto act_and_stop = [act = std::move(act)] {
    act();
    throw CLI::Success();
  };
  app_->add_flag_callback(name, act_and_stop, help);
}

void Syntax::option(const std::string& usage, std::function<void(const std::string&)> take,
                    const std::string& help) {
  const std::string name = name_in(usage);
  const CLI::callback_t take_each = [name, take = std::move(take)](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (value.starts_with("--")) throw UsageError(name + " needs a value");
      take(value);
    }
    return true;
  };
  app_->add_option(name, take_each, help)->take_all()->option_text(usage.substr(name.size() + 1));
}

void Syntax::text(const std::string& usage, std::optional<std::string>& target,
                  const std::string& help) {
  const auto take = [name = name_in(usage), &target](const std::string& value) {
    if (value.empty()) throw UsageError(name + " needs a value");
    if (target) throw UsageError(name + " is given twice");
    target = value;
  };
  option(usage, take, help);
}

// CLI11's own conversion reads "010" as 8, and "-1" as the largest number.
void Syntax::numbers(const std::string& usage, Range range, std::function<void(std::uint64_t)> take,
                     const std::string& help) {
  std::string rule = name_in(usage) + " takes a whole number";
  if (range.most != std::numeric_limits<std::uint64_t>::max()) {
    rule += " from " + std::to_string(range.least) + " to " + std::to_string(range.most);
  }
  const auto convert = [rule, range, take = std::move(take)](const std::string& value) {
    std::uint64_t number = 0;
    const char* const end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, number);
    if (error != std::errc{} || stop != end || number < range.least || number > range.most) {
      throw UsageError(rule + ", not \"" + value + '"');
    }
    take(number);
  };
  option(usage, convert, help);
}

void Syntax::port(std::optional<std::uint16_t>& target, const std::string& help) {
  const auto take = [&target](std::uint64_t port) { target = static_cast<std::uint16_t>(port); };
  numbers("--port N", {.least = 0, .most = 65535}, take, help);
}

Syntax Syntax::subcommand(const std::string& name, const std::string& help) {
  app_->require_subcommand(1);
  return Syntax(*app_->add_subcommand(name, help)->require_subcommand(0, 0)->group("Commands"));
}

bool Syntax::is_chosen() const { return app_->parsed(); }

CommandLine::CommandLine(std::shared_ptr<CLI::App> program)
    : Syntax(*program), program_(std::move(program)) {}

CommandLine::CommandLine(const std::string& program, const std::string& summary,
                         const std::string& footer)
    : CommandLine(std::make_shared<CLI::App>(summary + '\n', program)) {
  program_->fallthrough()->footer(footer)->set_help_flag("-h,--help", "print this and stop");
}

bool CommandLine::parse(std::span<const char* const> words) {
  std::vector<std::string> stack(words.begin(), words.end());
  move_subcommand_first(*program_, stack);
  std::ranges::reverse(stack);
  try {
    program_->parse(std::move(stack));
    return true;
  } catch (const CLI::CallForHelp&) {
    std::cout << HelpPage().make_help(program_.get(), program_->get_name(),
                                      CLI::AppFormatMode::Normal);
    return false;
  } catch (const CLI::Success&) {
    return false;
  } catch (const CLI::ArgumentMismatch&) {
    throw UsageError(std::string(words.back()) + " needs a value");
  } catch (const CLI::ParseError& error) {
    if (program_->remaining_size(true) != 0) throw UsageError(complaint_about_extras(*program_));
    if (dynamic_cast<const CLI::RequiredError*>(&error) == nullptr) throw UsageError(error.what());
    const std::vector<CLI::App*> chosen = program_->get_subcommands();
    throw UsageError(chosen.empty() ? "no command is given"
                                    : complaint_about_operands(*chosen.front()));
  }
}

}  // namespace console
