cimport cython
from libc.stdint cimport uint32_t

from dlx_core._memory cimport append, extend, pop, push, release
from dlx_core._model cimport Model
from dlx_core.polling cimport tick
from dlx_core._engines.naturals cimport Natural, push_int, to_int, view
from dlx_core._engines.tally.terms cimport (
    HEAD,
    after,
    count_exponent,
    count_in,
    exponent_of,
    is_count,
    is_negative,
    magnitude_of,
    merge,
    order_of,
    push_product,
    push_term,
    shifted,
)

cdef enum:
    COUNTER_BITS = 10
    SHORT = 16  # ints; a run is merged with the one below it even if that is so much more than twice as long
    LARGEST_SPARE = 1024  # ints; a larger buffer is freed when its run has gone
    MOST_TALLIES = 4  # a ledger may hold as much as this many of the largest tallies
    LIMB_PRODUCTS = 16  # in one step between polls; a single multiplication of a tally can take longer than a slice

cdef Exponent NO_SHIFT = Exponent(0, 0)
cdef Ints EMPTY = Ints(NULL, 0, 0)


class TooLarge(MemoryError):
    """A tally has outgrown the size that its weights allow."""


@cython.final
cdef class Weights(Memory):
    """The distinct weights of a question.

    They go with a model in which an option's cost is the number of its weight. Shuffled models and residuals keep
    costs, and so do symmetries, so all of these keep the weights too. An option that is added gets the cost 0, so
    weight 0 must be 1.
    """

    def __init__(self, monomials, most_bytes):
        """A monomial is a coefficient, which is not 0, and an exponent. No tally may take more than `most_bytes`."""
        cdef Py_ssize_t k, unpolled = 0
        self.own(&self.terms)
        self.place = <Py_ssize_t*>self.zeros(len(monomials), sizeof(Py_ssize_t))
        self.exponents = <Exponent*>self.zeros(len(monomials), sizeof(Exponent))
        self.powers, self.most = True, most_bytes // sizeof(int)
        for k, (coefficient, exponent) in enumerate(monomials):
            tick(&unpolled, 64)
            self.place[k], self.exponents[k] = self.terms.size, Exponent(exponent >> 32, exponent & 0xFFFFFFFF)
            push_integer(&self.terms, self.exponents[k], coefficient)
            self.powers = self.powers and coefficient == 1

    def tally(self, Model model, solutions):
        """The tally of these sets of options."""
        cdef Ledger ledger = Ledger(self)
        cdef Tally buffer = Tally(self)
        for options in solutions:
            buffer.terms.size = 0
            for option in options:
                push(&buffer.terms, option)
            add_one(ledger, Choice(buffer.terms.data, buffer.terms.size, model.cost))
        return ledger.take()

    def constant(self, count):
        """The tally of that many solutions of weight 1."""
        cdef Tally tally = Tally(self)
        if count:
            push_integer(&tally.terms, count_exponent(), count)
            push_integer(&tally.terms, NO_SHIFT, count)
        return tally


@cython.final
cdef class Tally(Memory):
    """It never changes. A product is the tally of all ways to combine a solution of each factor."""

    def __init__(self, Weights weights):
        self.weights = weights
        self.own(&self.terms)

    @property
    def count(self):
        return to_int(count_in(self.terms))

    @property
    def n_bytes(self):
        return self.terms.size * sizeof(int)

    def coefficients(self):
        """A dict from exponents, in ascending order."""
        cdef dict result = {}
        cdef Py_ssize_t at = 0, unpolled = 0
        cdef Exponent exponent
        cdef int* term
        while at < self.terms.size:
            term = self.terms.data + at
            exponent, at = exponent_of(term), after(term) - self.terms.data
            tick(&unpolled, 16 * (after(term) - term))
            if not is_count(exponent):
                magnitude = to_int(magnitude_of(term))
                result[(<object>exponent.high << 32) + exponent.low] = -magnitude if is_negative(term) else magnitude
        return result

    def product_work(self, Tally other):
        """About the work of multiplying them and adding the product to something."""
        return 2000 + <object>self.terms.size * other.terms.size

    def __add__(self, Tally other):
        cdef Tally result = Tally(self.weights)
        merge(&result.terms, self.terms, other.terms, NO_SHIFT)
        check_size(result.terms.size, self.weights.most)
        return result

    def __mul__(self, Tally other):
        cdef Ints longer = self.terms, shorter = other.terms
        cdef Ledger ledger = Ledger(self.weights)
        cdef Py_ssize_t at = 0, unpolled = 0
        if longer.size < shorter.size:
            longer, shorter = shorter, longer
        while at < shorter.size:
            if at:
                add_product(ledger, longer, shorter.data + at, False)
            else:
                ledger.scaled.size = 0
                push_product(&ledger.scaled, count_exponent(), False, count_in(longer), count_in(shorter))
                add_run(ledger, ledger.scaled, NO_SHIFT)
            at = after(shorter.data + at) - shorter.data
            tick(&unpolled, ledger.work // 16)
            ledger.work = 0
        return ledger.take()


@cython.final
cdef class Ledger(Memory):
    """After an exception, it must not be used again."""

    def __init__(self, Weights weights):
        self.weights = weights
        self.own(&self.runs)
        self.own(&self.bases)
        self.own(&self.closed)
        self.own(&self.merged)
        self.own(&self.scaled)
        self.own(&self.factor)
        self.own(&self.spare)

    def __dealloc__(self):
        cdef Py_ssize_t k
        for k in range(self.runs.size):
            release(&self.runs.data[k])

    def blank(self):
        """A new ledger for the same weights."""
        return Ledger(self.weights)

    def add(self, Tally tally):
        add_run(self, tally.terms, NO_SHIFT)

    def take(self):
        """What has been added since the last call. No inner sum may be open."""
        cdef Tally tally = Tally(self.weights)
        cdef int k
        for k in range(1 << COUNTER_BITS if self.counters else 0):
            flush(self, self.counters + k)
        push(&self.bases, 0)
        self.close()
        extend(&tally.terms, self.closed.data, self.closed.size)
        return tally

    cdef int add_solution(self, Choice choice) except -1 nogil:
        if self.bases.size or not self.weights.powers:
            return add_one(self, choice)
        cdef Exponent exponent = total_exponent(self, choice)
        if not self.counters:
            self.counters = <Counter*>self.zeros(1 << COUNTER_BITS, sizeof(Counter))
        cdef uint32_t code = (exponent.low + 40503U * <uint32_t>exponent.high) * 2654435769U
        cdef Counter* counter = self.counters + (code >> (32 - COUNTER_BITS))
        if order_of(counter.exponent, exponent):
            flush(self, counter)
            counter.exponent = exponent
        counter.count += 1
        return 0

    cdef int add_extended(self, Ints tally, Choice choice) except -1 nogil:
        if not tally.size:
            return 0
        if self.weights.powers or not choice.size:
            return add_run(self, tally, total_exponent(self, choice))
        return add_product(self, tally, weight_of(self, choice), True)

    cdef int open(self) except -1 nogil:
        return push(&self.bases, <int>self.n_runs)

    cdef int close(self) except -1 nogil:
        cdef int base = pop(&self.bases)
        self.closed.size = 0
        while self.n_runs > base + 1:
            merge_top_runs(self)
        if self.n_runs > base:
            self.held -= top(self).size
            self.closed, top(self)[0] = top(self)[0], self.closed
            drop_top(self)
        return 0


cdef int push_integer(Ints* out, Exponent exponent, object coefficient) except -1:
    cdef Ints limbs = EMPTY
    try:
        push_int(&limbs, abs(coefficient))
        return push_term(out, exponent, coefficient < 0, view(limbs.data + 1, limbs.size - 1))
    finally:
        release(&limbs)


cdef inline int check_size(Py_ssize_t size, Py_ssize_t most) except -1 nogil:
    if size > most:
        with gil:
            raise TooLarge
    return 0


cdef inline Exponent total_exponent(Ledger ledger, Choice choice) noexcept nogil:
    cdef Py_ssize_t k
    cdef int64_t high = 0
    cdef uint64_t low = 0
    cdef Exponent* exponent
    for k in range(choice.size):
        exponent = ledger.weights.exponents + choice.cost[choice.options[k]]
        high, low = high + exponent.high, low + exponent.low
    ledger.work += 20 + 2 * choice.size
    return Exponent(high + <int64_t>(low >> 32), <uint32_t>low)


cdef int* weight_of(Ledger ledger, Choice choice) except NULL nogil:
    """The product of the options' weights, as a term in `ledger.factor`."""
    cdef Py_ssize_t k, unpolled = 0
    cdef uint32_t small = 1  # the product of the magnitudes that are not yet in the term
    cdef bint negative = False
    cdef int* term
    cdef Natural magnitude
    ledger.factor.size = 0
    push_term(&ledger.factor, total_exponent(ledger, choice), False, view(<int*>&small, 1))
    for k in range(0 if ledger.weights.powers else choice.size):
        term = ledger.weights.terms.data + ledger.weights.place[choice.cost[choice.options[k]]]
        magnitude, negative = magnitude_of(term), negative != is_negative(term)
        if magnitude.size > 1:
            tick(&unpolled, ledger.factor.size * magnitude.size // LIMB_PRODUCTS)
            multiply_factor(ledger, magnitude, False)
        elif <uint64_t>small * magnitude.limbs[0] >> 32:
            multiply_factor(ledger, view(<int*>&small, 1), False)
            small = magnitude.limbs[0]
        else:
            small *= magnitude.limbs[0]
    multiply_factor(ledger, view(<int*>&small, 1), negative)
    return ledger.factor.data


cdef inline int multiply_factor(Ledger ledger, Natural magnitude, bint negative) except -1 nogil:
    """Multiplies the magnitude of `ledger.factor`, and sets its sign."""
    cdef int* term = ledger.factor.data
    ledger.spare.size = 0
    ledger.work += 12 + magnitude_of(term).size * magnitude.size
    push_product(&ledger.spare, exponent_of(term), negative, magnitude_of(term), magnitude)
    ledger.factor, ledger.spare = ledger.spare, ledger.factor
    return 0


cdef int add_one(Ledger ledger, Choice choice) except -1 nogil:
    cdef int one = 1
    return add_term(ledger, view(&one, 1), weight_of(ledger, choice))


cdef int flush(Ledger ledger, Counter* counter) except -1 nogil:
    cdef int[2] limbs
    if not counter.count:
        return 0
    limbs[0], limbs[1] = <int><uint32_t>counter.count, <int><uint32_t>(counter.count >> 32)
    counter.count = ledger.factor.size = 0
    push_term(&ledger.factor, counter.exponent, False, view(limbs, 2))
    return add_term(ledger, view(limbs, 2), ledger.factor.data)


cdef int add_term(Ledger ledger, Natural count, int* term) except -1 nogil:
    """Adds that many solutions, whose weights add up to the term."""
    ledger.scaled.size = 0
    push_term(&ledger.scaled, count_exponent(), False, count)
    extend(&ledger.scaled, term, after(term) - term)
    return add_run(ledger, ledger.scaled, NO_SHIFT)


cdef int add_product(Ledger ledger, Ints tally, int* factor, bint with_count) except -1 nogil:
    """Adds a tally that is not empty, multiplied by a term. Its count is added as it is, or not at all."""
    cdef Natural magnitude = magnitude_of(factor)
    cdef int* term = after(tally.data)
    cdef Py_ssize_t unpolled = 0
    ledger.scaled.size = 0
    if with_count:
        extend(&ledger.scaled, tally.data, term - tally.data)
    while term < tally.data + tally.size:
        push_product(
            &ledger.scaled, shifted(exponent_of(term), exponent_of(factor)), is_negative(term) != is_negative(factor),
            magnitude_of(term), magnitude,
        )
        check_size(ledger.scaled.size, ledger.weights.most)
        ledger.work += 12 + (after(term) - term - HEAD) * magnitude.size
        tick(&unpolled, (after(term) - term) * magnitude.size // LIMB_PRODUCTS)
        term = after(term)
    return add_run(ledger, ledger.scaled, NO_SHIFT)


cdef inline Ints* top(Ledger ledger) noexcept nogil:
    return ledger.runs.data + ledger.n_runs - 1


cdef int add_run(Ledger ledger, Ints tally, Exponent shift) except -1 nogil:
    """Adds tally * x**shift to the innermost sum."""
    cdef int base = ledger.bases.data[ledger.bases.size - 1] if ledger.bases.size else 0
    if not tally.size:
        return 0
    if ledger.n_runs == base or top(ledger).size > 2 * tally.size + SHORT:
        if ledger.n_runs == ledger.runs.size:
            append(&ledger.runs, EMPTY)
        ledger.n_runs += 1
    merge_into(ledger, top(ledger), tally, shift)
    while ledger.n_runs > base + 1 and (top(ledger) - 1).size <= 2 * top(ledger).size + SHORT:
        merge_top_runs(ledger)
    return check_size(ledger.held, MOST_TALLIES * ledger.weights.most)


cdef int merge_into(Ledger ledger, Ints* run, Ints tally, Exponent shift) except -1 nogil:
    merge(&ledger.merged, run[0], tally, shift)
    ledger.work += 20 + 2 * (run.size + tally.size)
    ledger.held += ledger.merged.size - run.size
    run[0], ledger.merged = ledger.merged, run[0]
    return check_size(run.size, ledger.weights.most)


cdef int merge_top_runs(Ledger ledger) except -1 nogil:
    merge_into(ledger, top(ledger) - 1, top(ledger)[0], NO_SHIFT)
    ledger.held -= top(ledger).size
    drop_top(ledger)
    return 0


cdef inline void drop_top(Ledger ledger) noexcept nogil:
    top(ledger).size = 0
    if top(ledger).capacity > LARGEST_SPARE:
        release(top(ledger))
    ledger.n_runs -= 1
