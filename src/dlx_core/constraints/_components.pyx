"""The propagator of Connected. Facts are vertices, and those that are true form *components*, which must all join up.

A union-find on the trail knows each component and its *exits*, which are the arcs from it to open vertices:

    ■ ■ ?        ■ true    · false    ? open
    · ■ ·        The upper component has one exit, so if there is another component, that vertex must be true.
    · · ■        The lower one has none. It is sealed, so there can be no other.

That alone is enough to reject every wrong solution. Now and then, a depth-first search also turns off the vertices that
cannot be reached, and turns on the cut vertices between true ones.

Every reason has the same form: two vertices that must be joined, and false vertices that separate them.
"""

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, push
from dlx_core.constraints._graph cimport Graph, degree, graph_of
from dlx_core.constraints.hook cimport FALSE, OPEN, REJECTION, TRUE, Propagator, blame, demand, emit, put, seen

cdef enum:
    NONE = -1
    SMALL_SIDE = 12  # vertices; the whole border of so few is a short reason, which is not worth shortening
    BITS_IN_A_WORD = 31  # the sign bit stays clear, so that shifting a word to the right empties it
    MOST_TO_PACK = 1 << 15  # vertices; with fewer, a vertex and its label fit in one int of a key

cdef struct Frame:  # of the depth-first search
    int vertex
    int arc  # the next to follow
    int trues_before  # how many true vertices the search had met when it came here


@cython.final
cdef class Components(Propagator):
    cdef Graph graph
    cdef bint may_be_empty

    # On the trail.
    cdef int* parent  # by true vertex: the next towards the root of its component, or itself
    cdef int* size  # by root
    cdef int* n_exits  # by root
    cdef int* exit_bits  # by root: the XOR of the vertices that its exits lead to, which names the last that is left
    cdef int* n_open  # by vertex: its arcs to open vertices; only for keys
    cdef int* frontier  # a bit by vertex: it is true and has an open neighbour; only for keys
    cdef int* trues  # the n_true vertices that are true, oldest first
    cdef int n_true, n_components
    cdef int sealed  # a vertex of a component without exits, or NONE

    cdef int cut_off  # for the last rejection: a vertex of a side that cannot be joined to the rest
    cdef int64_t told, interval  # false vertices since the last search of the graph, and how many the next waits for

    # Scratch for walks through the graph. Each walk raises `stamp` and uses marks above the old value, so that marks
    # never need clearing.
    cdef int64_t* mark  # by vertex
    cdef int64_t stamp
    cdef int64_t near, on_border, far  # while explaining: the marks of the side that is cut off, its border, the rest
    cdef int* queue
    cdef int* low  # by vertex: Tarjan's lowpoint; in a key, the label of a root
    cdef Frame* stack
    cdef Ints border  # the false vertices round the side that was walked last

    def __init__(self, ends, int n_vertices, bint may_be_empty):
        cdef int v
        self.graph, self.may_be_empty, self.sealed = graph_of(self, ends, n_vertices), may_be_empty, NONE
        self.parent, self.size = self.ints(n_vertices, 0), self.ints(n_vertices, 1)
        self.n_exits, self.exit_bits = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.n_open, self.trues = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.frontier = self.ints(n_vertices // BITS_IN_A_WORD + 1, 0)
        self.mark = <int64_t*>self.zeros(n_vertices, sizeof(int64_t))
        self.queue, self.low = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.stack = <Frame*>self.zeros(n_vertices, sizeof(Frame))
        self.own(&self.border)
        for v in range(n_vertices):
            self.parent[v], self.n_open[v] = v, degree(&self.graph, v)

    cdef int on_start(self) except -1 nogil:
        if self.n_facts != self.graph.n_vertices:
            with gil:
                raise ValueError("the constraint needs one fact a vertex")
        return 1

    cdef inline int root_of(self, int v) noexcept nogil:
        while self.parent[v] != v:
            v = self.parent[v]
        return v

    cdef inline int reject(self, int cut_off) noexcept nogil:
        self.cut_off = cut_off
        return 0

    cdef int on_fact(self, int v, bint value) except -1 nogil:
        cdef int k, to, root
        self.desk.work += 10 * degree(&self.graph, v)
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            to = self.graph.arcs[k].to
            if self.values[to] == TRUE:
                root = self.root_of(to)
                put(self, &self.n_exits[root], self.n_exits[root] - 1)
                put(self, &self.exit_bits[root], self.exit_bits[root] ^ v)
        if self.desk.keyed:
            self.update_frontier(v)
        if value:
            return self.add(v)
        self.told += 1
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            to = self.graph.arcs[k].to
            if self.values[to] == TRUE and not self.check_exits(self.root_of(to)):
                return 0
        return 1

    cdef int add(self, int v) except -1 nogil:
        """Makes a component of a vertex that has become true, and joins it to those of its neighbours."""
        cdef int k, to, other, root = v, n_exits = 0, exit_bits = 0, n_components = self.n_components + 1
        self.trues[self.n_true] = v
        put(self, &self.n_true, self.n_true + 1)
        if self.sealed != NONE:
            return self.reject(self.sealed)
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            to = self.graph.arcs[k].to
            if self.values[to] == OPEN:
                n_exits += 1
                exit_bits ^= to
            elif self.values[to] == TRUE:
                other = self.root_of(to)
                if other != root:
                    n_exits += self.n_exits[other]
                    exit_bits ^= self.exit_bits[other]
                    n_components -= 1
                    if self.size[other] >= self.size[root]:
                        root, other = other, root
                    put(self, &self.parent[other], root)
                    put(self, &self.size[root], self.size[root] + self.size[other])
        put(self, &self.n_exits[root], n_exits)
        put(self, &self.exit_bits[root], exit_bits)
        if n_components != self.n_components:
            put(self, &self.n_components, n_components)
        return self.check_exits(root)

    cdef inline int check_exits(self, int root) except -1 nogil:
        if self.n_exits[root] == 0:
            if self.n_components > 1:
                return self.reject(root)
            put(self, &self.sealed, root)
        elif self.n_exits[root] == 1 and self.n_components > 1 and not self.desk.keyed:
            # Not while memoising, where a fact that is settled out of turn would part states that are alike.
            demand(self, self.exit_bits[root], True, root)
        return 1

    cdef int on_complete(self) except -1 nogil:
        return self.n_true > 0 or self.may_be_empty

    cdef int on_fixpoint(self) except -1 nogil:
        """Searches the graph now and then: sooner if the last search deduced something, and later if not."""
        if not self.n_true or (self.told <= self.interval and not self.desk.thorough):
            return 1
        cdef Py_ssize_t before = self.desk.demands.size
        cdef int verdict = self.search_graph()
        if not verdict or self.desk.demands.size > before:
            self.interval //= 4
        else:
            self.interval = min(2 * self.interval + 1 + self.n_facts // 64, <int64_t>self.n_facts // 4)
        self.told = 0
        self.desk.work += 25 * <int64_t>self.n_facts
        return verdict

    cdef int search_graph(self) except -1 nogil:
        """Finds the unreachable vertices and the cut vertices, by depth-first search from a true one (Tarjan)."""
        cdef int64_t base = self.stamp + 1
        cdef int64_t* mark = self.mark
        cdef int* low = self.low
        cdef int v = self.trues[0], k = self.graph.first[v], top = 0, count = 1, trues_met = 1, trues_before = 0, to
        cdef bint has_true
        self.stamp += self.n_facts
        mark[v], low[v] = base, 0
        while True:
            if k < self.graph.first[v + 1]:
                to = self.graph.arcs[k].to
                k += 1
                if self.values[to] == FALSE:
                    continue
                if mark[to] >= base:
                    low[v] = min(low[v], <int>(mark[to] - base))
                    continue
                self.stack[top] = Frame(v, k, trues_before)
                top += 1
                v, k, trues_before = to, self.graph.first[to], trues_met
                mark[v], low[v] = base + count, count
                count += 1
                if self.values[v] == TRUE:
                    trues_met += 1
            elif top:
                top -= 1
                to, has_true = v, trues_met > trues_before
                v, k, trues_before = self.stack[top].vertex, self.stack[top].arc, self.stack[top].trues_before
                if has_true and low[to] >= mark[v] - base and self.values[v] == OPEN:
                    demand(self, v, True, to)
                low[v] = min(low[v], low[to])
            else:
                break
        if trues_met < self.n_true:
            k = 0
            while mark[self.trues[k]] >= base:
                k += 1
            return self.reject(self.trues[k])
        for v in range(self.n_facts):
            if mark[v] < base and self.values[v] == OPEN:
                demand(self, v, False, v)
        return 1

    cdef int on_explain(self, int fact, int hint) except -1 nogil:
        """The hint is a vertex of the side that is cut off. For an unreachable vertex, it is that vertex itself."""
        cdef int start = self.cut_off if fact == REJECTION else hint
        cdef int blocked = NONE if fact == REJECTION or fact == hint else fact
        self.near, self.on_border, self.far = self.stamp + 1, self.stamp + 2, self.stamp + 3
        self.stamp = self.far
        cdef int n_near = self.walk_near_side(start, blocked), inside = NONE, outside = NONE, k = 0
        cdef Py_ssize_t j
        # The oldest true vertices make the reason that holds in most of the search. Each side that is sought had a
        # true vertex at the time of the demand, so this loop ends before it comes to a later one.
        while outside == NONE or (inside == NONE and fact != hint):
            if self.mark[self.trues[k]] != self.near:
                if outside == NONE:
                    outside = self.trues[k]
            elif inside == NONE:
                inside = self.trues[k]
            k += 1
        self.desk.work += 2 * k + 20 * n_near
        blame(self, outside)
        if fact != hint:
            blame(self, inside)
        if n_near > SMALL_SIDE:
            self.shorten_border(outside, blocked)
        for j in range(self.border.size):
            blame(self, self.border.data[j])
        return 1

    cdef int walk_near_side(self, int start, int blocked) except -1 nogil:
        """Marks what `start` could reach without the blocked vertex, lists its border, and returns its size."""
        cdef int64_t near = self.near, on_border = self.on_border
        cdef int head = 0, tail = 1, k, v, to
        self.border.size = 0
        self.queue[0], self.mark[start] = start, near
        while head < tail:
            v = self.queue[head]
            head += 1
            for k in range(self.graph.first[v], self.graph.first[v + 1]):
                to = self.graph.arcs[k].to
                if self.mark[to] >= near or to == blocked:
                    continue
                if seen(self, to) == FALSE:
                    self.mark[to] = on_border
                    push(&self.border, to)
                else:
                    self.queue[tail], self.mark[to] = to, near
                    tail += 1
        return tail

    cdef int shorten_border(self, int outside, int blocked) except -1 nogil:
        """Keeps only the part of the border that faces the vertex `outside`, and so drops holes in the near side."""
        cdef int64_t near = self.near, on_border = self.on_border, far = self.far
        cdef int head = 0, tail = 1, k, v, to
        self.border.size = 0
        self.queue[0], self.mark[outside] = outside, far
        while head < tail:
            v = self.queue[head]
            head += 1
            for k in range(self.graph.first[v], self.graph.first[v + 1]):
                to = self.graph.arcs[k].to
                if self.mark[to] == on_border:
                    self.mark[to] = far
                    push(&self.border, to)
                elif self.mark[to] < near and to != blocked:
                    self.queue[tail], self.mark[to] = to, far
                    tail += 1
        self.desk.work += 15 * <int64_t>tail
        return 0

    cdef int update_frontier(self, int v) except -1 nogil:
        """Notes that the vertex v has been settled."""
        cdef int k, to
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            to = self.graph.arcs[k].to
            put(self, &self.n_open[to], self.n_open[to] - 1)
            if self.values[to] == TRUE and not self.n_open[to]:
                self.flip_frontier(to)
        if self.values[v] == TRUE and self.n_open[v]:
            self.flip_frontier(v)
        return 0

    cdef inline int flip_frontier(self, int v) except -1 nogil:
        cdef int* word = &self.frontier[v // BITS_IN_A_WORD]
        return put(self, word, word[0] ^ (1 << (v % BITS_IN_A_WORD)))

    cdef int on_key(self) except -1 nogil:
        """The true vertices that have an open neighbour, each with a label for its component."""
        cdef int word, v, bits, root, n_labels = 0
        if self.sealed != NONE:  # no further vertex may be true, unlike when none is true yet
            emit(self, -1)
            return 1
        self.stamp += 1
        for word in range(self.n_facts // BITS_IN_A_WORD + 1):
            bits, v = self.frontier[word], BITS_IN_A_WORD * word
            while bits:
                if bits & 1:
                    root = self.root_of(v)
                    if self.mark[root] != self.stamp:
                        self.mark[root], self.low[root] = self.stamp, n_labels
                        n_labels += 1
                    if self.n_facts < MOST_TO_PACK:
                        emit(self, v << 16 | self.low[root])
                    else:
                        emit(self, v)
                        emit(self, self.low[root])
                bits >>= 1
                v += 1
        return 1
