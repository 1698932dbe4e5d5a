// Strings and streams.
#include <complex>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unistd.h>
#include "../c/expect.h"

using namespace std;

#define SHOWS(text, ...) do { ostringstream out; out << __VA_ARGS__; EXPECT(out.str() == text); } while (0)

struct Point { int x, y; };
static ostream &operator<<(ostream &out, const Point &p) { return out << '[' << p.x << ", " << p.y << ']'; }
static istream &operator>>(istream &in, Point &p) { return in >> p.x >> p.y; }

static void strings() {
  string s = "hello", empty;
  s += ' ';
  s.append(s).insert(0, 2, '>').erase(s.size() - 1);
  EXPECT(s == ">>hello hello" && s.find("llo") == 4 && s.rfind("llo") == 10 && s.find('z') == string::npos);
  EXPECT(s.substr(2, 4) + '!' + "?" == "hell!?" && s.find_first_not_of(">h") == 3 && s.find_last_of("eh") == 9);
  s.replace(0, 8, "x").erase(s.begin() + 1);
  EXPECT(s == "xello" && "a" < s && s.compare("xf") < 0 && *empty.c_str() == 0 && empty.rfind('a') == string::npos);
  s.resize(7, '.');
  size_t used;
  EXPECT(string(s.rbegin(), s.rend()) == "..ollex" && string("a\0b", 3).size() == 3 && "ab"s.length() == 2);
  EXPECT(stoi(" -42x", &used) == -42 && used == 4 && stoul("ff", nullptr, 16) == 255 && stod("1e3") == 1000);
  EXPECT(to_string(1.5) + to_string(-7L) == "1.500000-7" && runtime_error("why").what() == string("why"));
}

static void output() {
  SHOWS("1 -2 3.14159 1e+06 1e-05 x 1 0", 1u << ' ' << -2L << ' ' << 3.14159265f << ' ' << 1e6 << ' ' << 1e-5L << " x " << true << ' ' << (void *)0);
  SHOWS("  3.142|3.1  |-0042|true", fixed << setprecision(3) << setw(7) << 3.14159 << '|' << left << setprecision(1) << setw(5) << 3.14
                                          << '|' << internal << setfill('0') << setw(5) << -42 << '|' << boolalpha << true);
  SHOWS("0XFF ffffffff 17 +1.50E+03 +2 2.0", hex << showbase << uppercase << 255 << noshowbase << nouppercase << ' ' << -1 << ' ' << oct << 15 << dec << ' '
        << showpos << scientific << uppercase << setprecision(2) << 1500. << ' ' << 2 << noshowpos << ' ' << defaultfloat << showpoint << 2.);
  SHOWS("[1, 2]  (1.5,-2)  ab\n", Point{1, 2} << setw(10) << complex<double>(1.5, -2) << setw(4) << string("ab") << endl);
  ostringstream list, captured;
  int values[] = {1, 2, 3};
  copy(begin(values), end(values), ostream_iterator<int>(list, ","));
  streambuf *standard = cout.rdbuf(captured.rdbuf());
  cout << list.str() << flush;
  cout.rdbuf(standard);
  EXPECT(captured.str() == "1,2,3,");
}

static void input() {
  istringstream in("12 -3.5e1,word 7 8\nrest of it\n\nlast");
  int i;
  double d;
  char c;
  string word, line;
  Point p;
  EXPECT(in >> i >> d >> c >> word >> p && i == 12 && d == -35 && c == ',' && word == "word" && p.y == 8);
  in.ignore(numeric_limits<streamsize>::max(), '\n');
  EXPECT(getline(in, line) && line == "rest of it" && getline(in, line) && line.empty());
  EXPECT(!(in >> i) && i == 0 && !in.eof());
  in.clear();
  EXPECT(getline(in, line) && line == "last" && in.eof() && !getline(in, line));
  short small;
  stringstream both;
  both << 40000 << ' ' << 5;
  EXPECT(!(both >> small) && small == 32767 && (both.clear(), both >> small) && small == 5 && both.eof());
}

static void files() {
  char path[] = "/tmp/library-text-XXXXXX";
  close(mkstemp(path));
  double written[2] = {0.1, 1e300}, read[2];
  ofstream(path) << "first " << 1 << '\n';
  {
    ofstream more(path, ios::app | ios::binary);
    more.write((const char *)written, sizeof written);
  }
  fstream both(path);
  string word;
  both >> word;
  both.seekp(6) << 2;
  both.close();
  ifstream in(path, ios::ate);
  EXPECT(in.is_open() && in.tellg() == 24 && getline(in.seekg(0), word) && word == "first 2");
  EXPECT(in.read((char *)read, sizeof read) && read[1] == 1e300 && in.get() == EOF && in.eof());
  remove(path);
  EXPECT(!ifstream(path));
}

// Reads from memory, and can seek.
struct Memory : streambuf {
  Memory(char *text, int length) { setg(text, text, text + length); }
  pos_type seekoff(off_type offset, ios_base::seekdir from, ios_base::openmode) {
    char *start = from == ios::beg ? eback() : from == ios::cur ? gptr() : egptr();
    setg(eback(), start + offset, egptr());
    return gptr() - eback();
  }
  pos_type seekpos(pos_type place, ios_base::openmode which) { return seekoff(place, ios::beg, which); }
};

void seeking() {
  char text[] = "abcdef";
  Memory memory(text, 6);
  istream in(&memory);
  EXPECT(in.seekg(2).get() == 'c' && in.tellg() == 3 && in.seekg(-1, ios::end).get() == 'f');
  stringstream both("abcdef");
  EXPECT(both.rdbuf()->pubseekpos(4) == 4 && both.tellg() == 4 && both.tellp() == 4);
}

int main() {
  strings();
  output();
  input();
  files();
  seeking();
  return verdict();
}
