"""Turns the lines of a DLX file into a draft. It sees each byte once and keeps no text but the names."""

cimport cython
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

from dlx_core._memory cimport Ints, Memory, append, push, release, reserve
from dlx_core._model cimport Draft

from dlx_core._entries import MOST_BOUND
from dlx_core._errors import InputError

cdef enum:
    MOST_OPTIONS = 50_000_000
    MOST_ITEMS = 50_000_000
    SHOWN = 40  # characters of a token in a message

cdef struct Bytes:
    char* data
    Py_ssize_t size, capacity

cdef struct Slot:  # of a hash table
    uint32_t hash
    int word  # its number, or -1 if the slot is free

cdef struct Slots:
    Slot* data
    Py_ssize_t size, capacity


cdef inline bint blank(char c) noexcept nogil:
    return c == c" " or c"\t" <= c <= c"\r"


cdef inline const char* skip_blanks(const char* at, const char* end) noexcept nogil:
    while at < end and blank(at[0]):
        at += 1
    return at


cdef inline const char* token_end(const char* at, const char* end) noexcept nogil:
    while at < end and not blank(at[0]):
        at += 1
    return at


cdef str text(const char* at, const char* end):
    return PyUnicode_DecodeUTF8(<char*>at, end - at, "surrogateescape")


cdef str shown(const char* at, const char* end):
    token = PyUnicode_DecodeUTF8(<char*>at, min(end - at, 4 * SHOWN + 4), "replace")
    return repr(token if len(token) <= SHOWN else token[:SHOWN] + "...")


@cython.final
cdef class Words(Memory):
    """Distinct byte strings, numbered in order. As a sequence it gives them as str."""

    cdef Bytes storage  # the words, end to end
    cdef Ints ends  # 0, then where each word ends
    cdef Slots table  # open addressing; its size is a power of two, and it is at most half full
    cdef Py_ssize_t slot  # where the word last sought is, or belongs
    cdef uint32_t hash  # of the word last sought

    def __cinit__(self):
        self.own(&self.storage)
        self.own(&self.ends)
        self.own(&self.table)
        push(&self.ends, 0)
        reserve(&self.storage, 16)
        for _ in range(16):
            append(&self.table, Slot(0, -1))

    def __len__(self):
        return self.ends.size - 1

    def __getitem__(self, Py_ssize_t k):
        if not 0 <= k < self.ends.size - 1:
            raise IndexError(k)
        return text(self.storage.data + self.ends.data[k], self.storage.data + self.ends.data[k + 1])

    def __reduce__(self):
        return list, ([self[k] for k in range(len(self))],)

    cdef int find(self, const char* at, const char* end) noexcept:
        """The number of a word, or -1 if it is new."""
        cdef uint64_t mixed = 0
        cdef Py_ssize_t k, length = end - at
        cdef Slot* table = self.table.data
        cdef int* ends
        for k in range(length):
            mixed = (mixed ^ <unsigned char>at[k] ^ mixed >> 29) * 0x9E3779B97F4A7C15ULL
        self.hash = mixed >> 33
        k = self.hash & (self.table.size - 1)
        while table[k].word >= 0:
            if table[k].hash == self.hash:
                ends = self.ends.data + table[k].word
                if ends[1] - ends[0] == length and not memcmp(self.storage.data + ends[0], at, length):
                    break
            k = (k + 1) & (self.table.size - 1)
        self.slot = k
        return table[k].word

    cdef int add(self, const char* at, const char* end) except -1:
        """Adds the word that find() has just missed."""
        cdef int number = <int>self.ends.size - 1
        reserve(&self.storage, end - at)
        memcpy(self.storage.data + self.storage.size, at, end - at)
        self.storage.size += end - at
        push(&self.ends, <int>self.storage.size)
        self.table.data[self.slot] = Slot(self.hash, number)
        if 2 * self.ends.size > self.table.size:
            self.rehash()
        return number

    cdef int rehash(self) except -1:
        """Moves the words into a table of twice the size."""
        cdef Slots larger = Slots(NULL, 0, 0)
        cdef Py_ssize_t j, k, size = 2 * self.table.size
        reserve(&larger, size)
        for _ in range(size):
            append(&larger, Slot(0, -1))
        for j in range(self.table.size):
            if self.table.data[j].word >= 0:
                k = self.table.data[j].hash & (size - 1)
                while larger.data[k].word >= 0:
                    k = (k + 1) & (size - 1)
                larger.data[k] = self.table.data[j]
        release(&self.table)
        self.table = larger
        return 0


@cython.final
cdef class Scanner(Draft):
    cdef readonly Words names, palette
    cdef readonly int n_primary
    cdef readonly dict bounds  # by item
    cdef readonly dict verbatim  # by option: its text, where its costs are not written the way that we would
    cdef readonly list directives  # (line, words)
    cdef readonly Py_ssize_t line, item_line, first_dropped  # line numbers; 0 for none
    cdef str file
    cdef str hint  # a likely reason for any error, from the look of the item line
    cdef int* last_use  # by item: the last option that named it

    def __init__(self, str file):
        self.file, self.hint = file, ""
        self.names, self.palette = Words(), Words()
        self.bounds, self.verbatim, self.directives = {}, {}, []

    cdef int refuse(self, str cause) except -1:
        raise InputError(cause + self.hint, self.file, self.line)

    def scan(self, bytes lines):
        """Reads whole lines."""
        cdef const char* at = lines
        cdef const char* stop = at + len(lines)
        cdef const char* end
        while at < stop:
            end = <const char*>memchr(at, c"\n", stop - at)
            if not end:
                end = stop
            self.line += 1
            at = skip_blanks(at, end)
            if at == end:
                pass
            elif at[0] == c"|":
                self.scan_comment(skip_blanks(at + 1, end), end)
            elif self.item_line:
                self.scan_option(at, end)
            else:
                self.scan_items(at, end)
            at = end + 1

    cdef int scan_comment(self, const char* at, const char* end) except -1:
        if end - at >= 4 and not memcmp(at, b"dlx:", 4):
            words = [word.decode("utf-8", "surrogateescape") for word in at[4:end - at].split()]
            self.directives.append((self.line, words))
        return 0

    cdef int check_text(self, const char* at, const char* end) except -1:
        """Refuses a token that is not UTF-8."""
        cdef Py_ssize_t k
        for k in range(end - at):
            if <unsigned char>at[k] > 127:
                try:
                    PyUnicode_DecodeUTF8(<char*>at, end - at, NULL)
                    return 0
                except UnicodeDecodeError:
                    break
        else:
            return 0
        return self.refuse(f"{shown(at, end)} is not UTF-8 text; save the file as UTF-8")

    cdef int scan_items(self, const char* at, const char* end) except -1:
        cdef const char* stop
        cdef const char* bar
        cdef bint secondary = False
        self.item_line = self.line
        if b"\r" in at[:end - at].rstrip():
            self.hint = " (a CR alone does not end a line)"
        elif at[:min(end - at, 2)].startswith((b"#", b"//")):
            self.hint = f" (line {self.line} was read as the item line: comments start with '|')"
        while at < end:
            stop = token_end(at, end)
            if at[0] == c"|":
                if secondary:
                    self.refuse("the item line has a second '|'")
                secondary = True
                at = skip_blanks(at + 1, end)
                continue
            bar = <const char*>memchr(at, c"|", stop - at)
            if bar:
                if secondary:
                    self.refuse(f"{shown(at, stop)}: a secondary item cannot have bounds or contain '|'")
                self.bounds[self.n_primary] = self.read_bounds(at, bar, stop)
                at = bar + 1
            if memchr(at, c":", stop - at) or memchr(at, c"|", stop - at):
                self.refuse(f"the item name {shown(at, stop)} contains ':' or '|'; bounds are written as 2:5|name")
            self.check_text(at, stop)
            if self.names.find(at, stop) >= 0:
                self.refuse(f"the item {shown(at, stop)} is declared twice")
            if self.names.add(at, stop) == MOST_ITEMS:
                self.refuse(f"there are more items than the limit of {MOST_ITEMS:,}")
            if not secondary:
                self.n_primary += 1
            at = skip_blanks(stop, end)
        self.last_use = self.ints(len(self.names), -1)
        return 0

    cdef tuple read_bounds(self, const char* at, const char* bar, const char* stop):
        token = shown(at, stop)
        low, colon, high = at[:bar - at].rpartition(b":")
        if not high.isdigit() or (low and not low.isdigit()):
            self.refuse(f"{token}: bounds are written as 3|name or 2:5|name, and the separator needs a space before it")
        if bar + 1 == stop:
            self.refuse(f"{token}: the bounds are followed by no name")
        low, high = low.lstrip(b"0") or b"0", high.lstrip(b"0") or b"0"
        if len(low) > 10 or len(high) > 10 or int(high) > MOST_BOUND:
            self.refuse(f"{token}: a bound may be at most {MOST_BOUND}")
        lower, upper = int(low if colon else high), int(high)
        if not upper:
            self.refuse(f"{token}: the upper bound must be at least 1")
        if lower > upper:
            self.refuse(f"{token}: the lower bound is above the upper bound")
        return lower, upper

    cdef int scan_option(self, const char* at, const char* end) except -1:
        cdef const char* line = at
        cdef const char* stop
        cdef int option = <int>self.ends.size - 1
        cdef int64_t cost = 0
        cdef bint usable = False, charged = False, unusual = False
        if option == MOST_OPTIONS:
            self.refuse(f"there are more options than the limit of {MOST_OPTIONS:,}")
        while at < end:
            stop = token_end(at, end)
            if at[0] == c"|":
                cost = self.add_cost(cost, at, stop)
                if charged or at[1 + (at[1] == c"-")] == c"0":  # a second cost, or one that starts with a zero
                    unusual = True
                charged = True
            else:
                if self.scan_entry(option, at, stop) < self.n_primary:
                    usable = True
                if charged:  # an entry after a cost
                    unusual = True
            at = skip_blanks(stop, end)
        if charged:
            self.charge(option, cost)
        if unusual:
            self.verbatim[option] = b" ".join(line[:end - line].split()).decode("utf-8", "surrogateescape")
        if not usable and not self.first_dropped:
            self.first_dropped = self.line
        return self.close()

    cdef inline int scan_entry(self, int option, const char* at, const char* stop) except -1:
        """Adds the entry "item" or "item:colour" to the option, and returns the number of the item."""
        cdef const char* colon = at
        cdef int colour
        while colon < stop and colon[0] != c":":
            colon += 1
        cdef int item = self.names.find(at, colon)
        if item < 0:
            self.refuse_name(at, colon, stop)
        if self.last_use[item] == option:
            self.refuse(f"the option names {shown(at, colon)} twice")
        self.last_use[item] = option
        push(&self.items, item)
        if colon < stop:
            if item < self.n_primary:
                self.refuse(f"{shown(at, stop)}: a primary item cannot have a colour")
            if colon + 1 == stop:
                self.refuse(f"{shown(at, stop)}: the colour is missing after ':'")
            colour = self.palette.find(colon + 1, stop)
            if colour < 0:
                if stop - colon > 2:  # as in Knuth's programs, any single byte is a colour
                    self.check_text(colon + 1, stop)
                colour = self.palette.add(colon + 1, stop)
            self.paint(colour)
        return item

    cdef int refuse_name(self, const char* at, const char* colon, const char* stop) except -1:
        if at == colon:
            self.refuse(f"{shown(at, stop)}: the item name is missing before ':'")
        self.check_text(at, colon)
        cause = f"the item {shown(at, colon)} is not declared on the item line, line {self.item_line}"
        if memchr(at, c"|", colon - at):
            cause += " (a cost needs a space before its '|')"
        elif at[:colon - at].startswith((b"#", b"//")) and not self.hint:
            cause += " (a comment is a line that starts with '|')"
        return self.refuse(cause)

    cdef int64_t add_cost(self, int64_t total, const char* at, const char* stop) except? -1:
        """The total plus the cost in a token such as "|12" or "|-12"."""
        cdef int64_t cost = 0
        cdef Py_ssize_t k
        cdef bint huge = False, negative = at + 1 < stop and at[1] == c"-"
        cdef int digit
        for k in range(1 + negative, max(stop - at, 2 + negative)):  # there must be at least one digit
            if at + k == stop or not c"0" <= at[k] <= c"9":
                self.refuse(f"{shown(at, stop)}: a cost is '|' and a whole number, with no space between")
            digit = at[k] - c"0"
            if cost > (INT64_MAX - digit) // 10:
                huge = True
            else:
                cost = 10 * cost + digit
        if negative:
            if huge or total < cost - INT64_MAX:
                self.refuse(f"{shown(at, stop)}: an option must cost at least {-INT64_MAX}")
            return total - cost
        if huge or total > INT64_MAX - cost:
            self.refuse(f"{shown(at, stop)}: an option may cost at most {INT64_MAX}")
        return total + cost
