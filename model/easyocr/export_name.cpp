#include "model/easyocr/export_name.h"

#include <algorithm>
#include <string_view>

#include "data/system/input_error.h"
#include "model/easyocr/builtin_models.h"

namespace crnn::model {
namespace {

// Python's standard library, versions 3.10 to 3.14.
constexpr std::string_view kStandardModules =
    "abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit "
    "audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd "
    "code codecs codeop collections colorsys compileall compression concurrent configparser "
    "contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal "
    "difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl "
    "filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext "
    "glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib "
    "inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox "
    "mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis "
    "nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb "
    "pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile "
    "pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline "
    "reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal "
    "site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants "
    "sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable sys "
    "sysconfig syslog tabnanny tarfile telnetlib tempfile termios test textwrap this threading "
    "time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo "
    "types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser "
    "winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo ";

// EasyOCR and what is installed with it.
constexpr std::string_view kInstalledModules =
    "PIL bidi cv2 easyocr filelock fsspec functorch imageio jinja2 lazy_loader markupsafe mpmath "
    "networkx ninja numpy packaging pip pyclipper scipy setuptools shapely six skimage sympy "
    "tifffile torch torchgen torchvision triton typing_extensions wheel yaml ";

// Values of `recog_network` with a meaning of their own, and the detector's file.
constexpr std::string_view kReaderNames = "standard generation1 generation2 craft_mlt_25k ";

constexpr std::size_t kLongestName = 100;

/// Each of `words` is followed by a space.
bool is_among(std::string_view words, const std::string& name) {
  return (" " + std::string(words)).find(" " + name + " ") != std::string::npos;
}

bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

bool is_well_formed(const std::string& name) {
  return !name.empty() && name.size() <= kLongestName && is_letter_or_digit(name[0]) &&
         std::ranges::all_of(name,
                             [](char c) { return is_letter_or_digit(c) || c == '_' || c == '-'; });
}

/// Reader deletes a file that has the name of one of its own and another checksum.
bool is_builtin(const std::string& name) {
  return is_among(kReaderNames, name) ||
         std::ranges::any_of(builtin_models(), [&](const BuiltinModel& model) {
           return model.name == name || model.filename == name + ".pth";
         });
}

}  // namespace

void check_easyocr_name(const std::string& name) {
  const auto refuse = [&](const std::string& cause, const std::string& remedy) {
    throw InputError("cannot export as '" + name + "': " + cause, remedy);
  };
  if (!is_well_formed(name)) {
    refuse("easyocr.Reader imports the name as a Python module",
           "give a --name of up to " + std::to_string(kLongestName) +
               " ASCII letters, digits, '_' and '-' that starts with a letter or digit");
  }
  const std::string another = "choose another --name, such as my_" + name;
  if (is_builtin(name)) refuse("easyocr.Reader would take it for one of its own models", another);
  // Reader puts our folder last on Python's search path.
  if (is_among(kStandardModules, name) || is_among(kInstalledModules, name)) {
    refuse("easyocr.Reader would import Python's module of that name instead", another);
  }
}

}  // namespace crnn::model
