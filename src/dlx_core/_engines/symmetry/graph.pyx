"""A problem as a graph with labelled vertices, whose automorphisms are the problem's symmetries.

There is a vertex for each option, then for each column, and then for each fact and each set of a constraint's pattern:

    option --- column of an item --- column of one of its colours --- fact of a constraint --- set of facts
         `----------------------------'

An automorphism keeps labels. They tell the sorts of vertex apart, and hold an option's cost and an item's bounds.
A dropped option has no edges, and nor has a colour that only dropped options give.

BLISS finds automorphisms, but it cannot be stopped, and on a few regular graphs it takes minutes. So the graph also
offers the cheap tests that decide whether to call it. They rest on *colour refinement*: each vertex starts with a hash
of its label, and takes in the hashes of its neighbours until no more vertices are told apart.
"""

from array import array
from collections import Counter

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from dlx_core._memory cimport Ints, Memory, borrow, push
from dlx_core._model cimport Model
from dlx_core._engines.splitmix cimport random_below, random_bits
from dlx_core._engines.union_find cimport join

cdef enum:  # the commonest labels; the others are numbered from N_COMMON_LABELS on
    OPTION, EXACTLY_ONCE, SECONDARY, COLOUR, N_COMMON_LABELS

cdef enum:
    WORK_OF_A_STEP = 200_000  # between yields


cdef struct Class:  # the vertices that have one hash
    uint64_t code
    int size


cdef inline uint64_t mixed(uint64_t code) noexcept nogil:
    return random_bits(&code)


@cython.final
cdef class Graph(Memory):
    cdef readonly int n_vertices, n_edges
    cdef readonly int64_t work  # so far
    cdef Model model
    cdef dict numbers  # of the labels
    cdef Ints labels  # by vertex
    cdef Ints ends  # two for each edge

    cdef uint64_t* codes  # by vertex: its hash
    cdef uint64_t* refined  # the same, as refine() left them
    cdef uint64_t* sums  # scratch, by vertex
    cdef Class* classes  # a hash table
    cdef int n_slots, n_classes
    cdef Class largest
    cdef uint64_t random

    def __init__(self, Model model, patterns):
        """`patterns` has, for each constraint, its sort, the columns of its facts, and its sets of facts or None.

        Constraints of one sort may change places. Each then has a further vertex, which holds its others together.
        """
        cdef int option, entry, column
        self.model, self.numbers = model, {}
        self.own(&self.labels)
        self.own(&self.ends)
        for option in range(model.n_options):
            push(&self.labels, self.label(("cost", model.cost[option])) if model.cost else OPTION)
            if model.usable[option]:
                for entry in range(model.start[option], model.start[option + 1]):
                    self.add_edge(option, model.n_options + model.column[entry])
        for column in range(model.n_columns):
            if column >= model.n_items:
                push(&self.labels, COLOUR)
                if self.is_given(column):
                    self.add_edge(model.n_options + column, model.n_options + model.owner[column])
            elif column >= model.n_primary:
                push(&self.labels, SECONDARY)
            elif model.lower[column] == model.upper[column] == 1:
                push(&self.labels, EXACTLY_ONCE)
            else:
                push(&self.labels, self.label(("bounds", model.lower[column], model.upper[column])))
        sorts = Counter([sort for sort, _, _ in patterns])
        for sort, columns, sets in patterns:
            self.add_constraint(sort, columns, sets, sorts[sort] > 1)
        self.n_vertices, self.n_edges, self.n_slots = <int>self.labels.size, <int>(self.ends.size // 2), 4
        while self.n_slots < 2 * self.n_vertices:
            self.n_slots *= 2
        self.codes = <uint64_t*>self.zeros(self.n_vertices, sizeof(uint64_t))
        self.refined = <uint64_t*>self.zeros(self.n_vertices, sizeof(uint64_t))
        self.sums = <uint64_t*>self.zeros(self.n_vertices, sizeof(uint64_t))
        self.classes = <Class*>self.zeros(self.n_slots, sizeof(Class))
        self.work += 3_000 + 3 * self.ends.size + 20 * <int64_t>self.n_vertices

    cdef int label(self, tuple meaning) except -1:
        self.work += 100
        return self.numbers.setdefault(meaning, N_COMMON_LABELS + len(self.numbers))

    cdef bint is_given(self, int column) noexcept:
        return self.model.first[column] < self.model.first[column + 1]

    cdef int add_edge(self, int one, int other) except -1:
        push(&self.ends, one)
        return push(&self.ends, other)

    cdef int add_constraint(self, sort, columns, sets, bint has_peers) except -1:
        """Without sets, each fact gets a label of its own, and so no automorphism moves it."""
        cdef int fact, column, vertex, first_fact = <int>self.labels.size
        for fact, column in enumerate(columns):
            push(&self.labels, self.label(("fact", sort, fact if sets is None else None)))
            if column >= 0 and self.is_given(column):
                self.add_edge(first_fact + fact, self.model.n_options + column)
        for name, facts in sets or ():
            for fact in facts:
                self.add_edge(<int>self.labels.size, first_fact + fact)
            push(&self.labels, self.label(("set", sort, name)))
        if has_peers:
            for vertex in range(first_fact, <int>self.labels.size):
                self.add_edge(<int>self.labels.size, vertex)
            push(&self.labels, self.label(("constraint", sort)))
        return 0

    def vertex_labels(self):
        return [self.labels.data[vertex] for vertex in range(self.n_vertices)]

    def mark(self, marks):
        """Tells vertices apart if their marks differ. There is one for each vertex, and it may be any hashable."""
        cdef int vertex
        cdef dict numbers = {}
        for vertex, mark in zip(range(self.n_vertices), marks, strict=True):
            self.labels.data[vertex] = numbers.setdefault((self.labels.data[vertex], mark), len(numbers))

    def edges(self):
        return [(self.ends.data[k], self.ends.data[k + 1]) for k in range(0, self.ends.size, 2)]

    def refine(self):
        """Refines the labels. It yields now and then."""
        cdef int vertex
        for vertex in range(self.n_vertices):
            self.codes[vertex] = mixed(self.labels.data[vertex])
        self.n_classes = 0
        while not self.refine_for_a_step():
            yield
        memcpy(self.refined, self.codes, self.n_vertices * sizeof(uint64_t))

    def has_like_options(self):
        """Whether refinement, which must be the last call, left two options alike. If not, no symmetry moves any."""
        cdef int option
        for option in range(self.model.n_options):
            if self.class_of(self.codes[option]).size > 1:
                return True
        return False

    def single_out_an_option(self):
        """Labels an option that is still like another, and refines again. It comes after refine(), or after itself."""
        cdef int option = 0
        while self.class_of(self.codes[option]).size == 1:
            option += 1
        self.codes[option] = mixed(~self.codes[option])
        self.n_classes += 1
        while not self.refine_for_a_step():
            yield

    def probe(self, int most_depth):
        """Follows a random path down the tree that BLISS searches, after refine(). It yields now and then.

        It singles out a vertex of the largest class and refines, until all vertices differ. It returns a hash of the
        result, which two paths share if an automorphism takes one to the other, and the depth of the path. If the path
        is too deep, the hash is None.
        """
        cdef int64_t yielded = self.work
        cdef int depth = 0
        memcpy(self.codes, self.refined, self.n_vertices * sizeof(uint64_t))
        self.classify()
        while self.largest.size > 1:
            if depth == most_depth:
                return None, depth
            depth += 1
            self.single_out(random_below(&self.random, self.largest.size))
            while not self.refine_for_a_step():
                yield
            if self.work > yielded + WORK_OF_A_STEP:
                yielded = self.work
                yield
        return self.whole_hash(), depth

    cdef void single_out(self, int rank) noexcept:
        cdef int vertex
        for vertex in range(self.n_vertices):
            if self.codes[vertex] == self.largest.code:
                if not rank:
                    self.codes[vertex] = mixed(~self.codes[vertex])
                    self.n_classes += 1
                    return
                rank -= 1

    cdef bint refine_for_a_step(self) noexcept:
        """Says whether refinement is over."""
        cdef int64_t end = self.work + WORK_OF_A_STEP
        cdef int before
        with nogil:
            while self.work < end:
                before = self.n_classes
                self.take_in_neighbours()
                self.classify()
                if self.n_classes <= before or self.n_classes == self.n_vertices:
                    return True
        return False

    cdef void take_in_neighbours(self) noexcept nogil:
        cdef Py_ssize_t k
        cdef int vertex
        cdef int* ends = self.ends.data
        for vertex in range(self.n_vertices):
            self.sums[vertex] = mixed(self.codes[vertex])
        for k in range(self.ends.size // 2):
            self.sums[ends[2 * k]] += self.codes[ends[2 * k + 1]]
            self.sums[ends[2 * k + 1]] += self.codes[ends[2 * k]]
        for vertex in range(self.n_vertices):
            self.codes[vertex] = mixed(self.sums[vertex])
        self.work += self.n_edges + 3 * <int64_t>self.n_vertices

    cdef inline Class* class_of(self, uint64_t code) noexcept nogil:
        cdef uint64_t slot = code & (self.n_slots - 1)
        while self.classes[slot].size and self.classes[slot].code != code:
            slot = (slot + 1) & (self.n_slots - 1)
        return &self.classes[slot]

    cdef void classify(self) noexcept nogil:
        """Counts the classes and finds the largest. Its hash breaks a tie, so the order of the vertices does not."""
        cdef int vertex
        cdef Class* found
        memset(self.classes, 0, self.n_slots * sizeof(Class))
        self.n_classes, self.largest = 0, Class(0, 0)
        for vertex in range(self.n_vertices):
            found = self.class_of(self.codes[vertex])
            if not found.size:
                self.n_classes += 1
            found.code = self.codes[vertex]
            found.size += 1
            if found.size > self.largest.size or (found.size == self.largest.size and found.code > self.largest.code):
                self.largest = found[0]
        self.work += 100 + 6 * <int64_t>self.n_vertices

    cdef uint64_t whole_hash(self) noexcept:
        """A hash of all edges, in terms of the hashes of their ends."""
        cdef int vertex
        cdef uint64_t code = 0
        self.take_in_neighbours()
        for vertex in range(self.n_vertices):
            code += self.codes[vertex]
        self.classify()
        return code


def lowest_of_orbits(int n_points, generators):
    """By point: the lowest point to which the generators can take it. Each lists the images of at least those."""
    cdef Py_ssize_t n
    cdef int point
    result = array("i", range(n_points))
    cdef int* parent = borrow(result, &n)
    for images in generators:
        for point in range(n_points):
            join(parent, point, images[point])
    for point in range(n_points):
        parent[point] = parent[parent[point]]
    return result
