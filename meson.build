project(
  'tarn',
  'cpp',
  version: '0.2.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'default_library=static'],
)

cpp = meson.get_compiler('cpp')
if get_option('cpp_std').split('++')[-1] in ['98', '03', '11', '14', '17', '1z']
  error('tarn needs C++20 or later, and cpp_std is', get_option('cpp_std'))
endif
has_exceptions = (
  get_option('cpp_eh') != 'none' and cpp.compiles('void f() { throw 0; }', name: 'throw')
)

is_windows = host_machine.system() == 'windows'
is_web = host_machine.system() == 'emscripten'
is_msvc = cpp.get_argument_syntax() == 'msvc'
if is_msvc
  if get_option('default_library') != 'static'
    error('with MSVC, tarn can only be static: see docs/platforms.md')
  endif
  add_project_arguments('/bigobj', '/utf-8', language: 'cpp')
elif is_windows
  add_project_arguments('-Wa,-mbig-obj', language: 'cpp')
endif
if is_windows
  add_project_arguments('-DNOMINMAX', '-DWIN32_LEAN_AND_MEAN', language: 'cpp')
endif

boost_folders = []
foreach property : ['boost_includedir', 'boost_root']  # BOOST_ROOT sets the second too
  folder = meson.get_external_property(property, '/usr')
  # g++ cannot find its own headers after -isystem/usr/include, which pkg-config would pass on.
  boost_folders += folder in ['/usr', '/usr/include'] ? [] : folder
endforeach
# Outside the system's folders, Boost.Describe's macros would draw warnings from clang.
boost_dep = dependency(
  'boost',
  version: '>=1.81',
  required: false,
  include_type: boost_folders.length() == 0 ? 'preserve' : 'system',
)
if not boost_dep.found()
  # Newer versions of Meson overlook a Boost that has headers and no library.
  boost_args = []
  foreach folder : boost_folders
    headers = import('fs').is_dir(folder / 'include') ? folder / 'include' : folder
    boost_args += (is_msvc ? '-I' : '-isystem') + headers
  endforeach
  boost_probe = '#include <boost/version.hpp>\nstatic_assert(BOOST_VERSION >= 108100, "");'
  if not cpp.compiles(boost_probe, args: boost_args, name: 'Boost 1.81 headers')
    error('tarn needs the headers of Boost 1.81 or later: install them, or set BOOST_ROOT')
  endif
  boost_dep = declare_dependency(compile_args: boost_args)
endif

# A parent that links tarn statically has no use for an installed copy.
is_absorbed = meson.is_subproject() and get_option('default_library') == 'static'
installs = get_option('install').disable_auto_if(is_absorbed).allowed()
installed_libdir = get_option('prefix') / get_option('libdir')

subdir('lib')
if installs
  subdir('packaging')
endif

tests_option = get_option('tests').disable_auto_if(meson.is_subproject())
skips_programs = meson.is_subproject() or not has_exceptions
benchmarks_option = get_option('benchmarks').disable_auto_if(skips_programs)
tools_option = get_option('tools').disable_auto_if(skips_programs)

if tools_option.allowed() or benchmarks_option.allowed()
  subdir('tools/console')
  subdir('tools/unicode/ucd')
endif

if tools_option.allowed()
  subdir('tools/command')
  subdir('tools/tower_defence')
  subdir('tools/unicode')
endif

if tests_option.allowed()
  subdir('tests')
  if gtest_main_dep.found() and has_exceptions
    subdir('docs/examples')
  endif
endif

if benchmarks_option.allowed()
  subdir('bench')
endif
