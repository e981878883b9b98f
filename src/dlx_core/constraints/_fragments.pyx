"""The propagator of SingleLoop and NoCycle. Facts are edges, and those that are on form paths, called *fragments*.

Each end of a fragment knows the other end, its *mate*, as in Knuth's SIMPATH:

    a ─── b ─── c      d        mate[a] = c, mate[c] = a, mate[b] = INNER, mate[d] = d

So one look tells whether an edge would close a cycle. Now and then, a depth-first search also finds the edges that the
loop cannot use because it could not reach them, or could not come back.
"""

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, push
from dlx_core.constraints._graph cimport Graph, degree, graph_of
from dlx_core.constraints.hook cimport FALSE, OPEN, REJECTION, TRUE, Propagator, blame, demand, emit, put, seen

cdef enum:
    INNER = -1  # the mate of a vertex that has both its edges

cdef enum:  # why an edge was settled or the state rejected; hint_for() packs one of these with its subject
    DEGREE = 0  # subject: a vertex that would have one edge, or three
    CYCLE = 1  # subject: the edge that closes a cycle which is not the whole loop
    BRIDGE = 2  # subject: the only edge into a region, so that the loop could not leave again
    UNREACHABLE = 3  # subject: an edge that the first edge of the loop cannot reach

cdef enum:
    SHORT_REASON = 20  # a cycle with no more edges to blame than this is not worth the search for a cut


cdef inline int hint_for(int subject, int why) noexcept nogil:
    return 4 * subject + why


@cython.final
cdef class Fragments(Propagator):
    cdef bint loop  # the edges must form exactly one cycle; if not set, they must form none
    cdef bint whole_rule  # if not set, a subclass of the constraint has more to say in holds()
    cdef Graph graph

    # On the trail.
    cdef int* mate  # by vertex: itself if it has no edge, INNER, or the other end of its fragment
    cdef int* n_open  # by vertex: its open edges
    cdef int* active  # a bit by vertex, 31 a word: it has an edge that is on and one that is open; only for keys
    cdef int* on  # the n_on edges that are on, oldest first
    cdef int n_on, n_fragments
    cdef int newest  # an end of the fragment that changed last
    cdef int closer  # the edge that closed the loop, or -1

    cdef int rejection_hint  # the hint of the last rejection
    cdef int culprit  # the edge whose telling caused it, or -1
    cdef int64_t told, interval  # edges told since the last search of the graph, and how many the next one waits for

    # Scratch for walks through the graph. Each walk raises `stamp` and uses marks above the old value, so that marks
    # never need clearing.
    cdef int64_t* mark  # by vertex
    cdef int64_t stamp
    cdef int* queue  # the queue of a breadth-first search, or the stack of a depth-first one
    cdef int* cursor  # by place on that stack: the next arc to follow
    cdef int* low  # by vertex: Tarjan's lowpoint
    cdef int* tree_edge  # by vertex: the edge by which the depth-first search came to it
    cdef Ints cut  # the result of find_cut()

    def __init__(self, ends, int n_vertices, bint loop, bint whole_rule):
        cdef int v
        self.graph = graph_of(self, ends, n_vertices)
        self.loop, self.whole_rule, self.closer = loop, whole_rule, -1
        self.mate, self.n_open = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.active, self.on = self.ints(n_vertices // 31 + 1, 0), self.ints(n_vertices + 1, 0)
        self.mark = <int64_t*>self.zeros(n_vertices, sizeof(int64_t))
        self.queue, self.low = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.cursor, self.tree_edge = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.own(&self.cut)
        for v in range(n_vertices):
            self.mate[v], self.n_open[v] = v, degree(&self.graph, v)

    cdef int on_start(self) except -1 nogil:
        cdef int v
        if self.n_facts != self.graph.n_edges:
            with gil:
                raise ValueError("the constraint needs one fact an edge")
        for v in range(self.graph.n_vertices):
            self.check_degree(v)
        return 1

    cdef inline int reject(self, int subject, int why) noexcept nogil:
        self.rejection_hint = hint_for(subject, why)
        return 0

    cdef int on_fact(self, int edge, bint value) except -1 nogil:
        cdef int u = self.graph.ends[2 * edge], v = self.graph.ends[2 * edge + 1]
        self.told += 1
        self.culprit = edge
        put(self, &self.n_open[u], self.n_open[u] - 1)
        put(self, &self.n_open[v], self.n_open[v] - 1)
        if value and not self.join(edge, u, v):
            return 0
        if self.desk.keyed:
            self.update_active(u)
            self.update_active(v)
        return self.check_degree(u) and self.check_degree(v)

    cdef int join(self, int edge, int u, int v) except -1 nogil:
        """Starts a fragment, extends one, joins two or closes the loop."""
        cdef int a = self.mate[u], b = self.mate[v], other
        if a == INNER or b == INNER:
            return self.reject(u if a == INNER else v, DEGREE)
        if self.closer >= 0:
            return self.reject(self.closer, CYCLE)
        if a == v and (not self.loop or self.n_fragments > 1):
            return self.reject(edge, CYCLE)
        self.on[self.n_on] = edge
        put(self, &self.n_on, self.n_on + 1)
        if a != u:
            self.saturate(u)
        if b != v:
            self.saturate(v)
        if a == v:
            put(self, &self.closer, edge)
            self.desk.work += 3 * self.graph.n_edges
            for other in range(self.graph.n_edges):
                if self.values[other] == OPEN and not self.touches_inner(other):
                    demand(self, other, False, hint_for(edge, CYCLE))
            return 1
        put(self, &self.mate[a], b)
        put(self, &self.mate[b], a)
        if a == u and b == v:
            put(self, &self.n_fragments, self.n_fragments + 1)
        elif a != u and b != v:
            put(self, &self.n_fragments, self.n_fragments - 1)
        if self.n_fragments > 1 or not self.loop:
            self.forbid_closing(a)
        if self.loop and self.n_fragments == 2 and a == u and b == v:  # until now the older fragment could close
            self.forbid_closing(self.newest)
        if self.loop and self.n_fragments == 1:
            put(self, &self.newest, a)
        return 1

    cdef inline bint touches_inner(self, int edge) noexcept nogil:
        return self.mate[self.graph.ends[2 * edge]] == INNER or self.mate[self.graph.ends[2 * edge + 1]] == INNER

    cdef inline int saturate(self, int v) except -1 nogil:
        """Notes that vertex v has its second edge, and turns off its other edges."""
        cdef int k
        put(self, &self.mate[v], INNER)
        if not self.n_open[v]:
            return 0
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            if self.values[self.graph.arcs[k].edge] == OPEN:
                demand(self, self.graph.arcs[k].edge, False, hint_for(v, DEGREE))
        return 0

    cdef inline int forbid_closing(self, int a) except -1 nogil:
        """Turns off any edge between the two ends of the fragment that ends at vertex a."""
        cdef int k, b = self.mate[a]
        for k in range(self.graph.first[a], self.graph.first[a + 1]):
            if self.graph.arcs[k].to == b and self.values[self.graph.arcs[k].edge] == OPEN:
                demand(self, self.graph.arcs[k].edge, False, hint_for(self.graph.arcs[k].edge, CYCLE))
        return 0

    cdef inline int check_degree(self, int v) except -1 nogil:
        """A loop has no dead ends. So the last open edge of a vertex is on exactly if another of its edges is."""
        cdef int k
        if self.n_open[v] > 1 or self.mate[v] == INNER or not self.loop:
            return 1
        if self.n_open[v] == 0:
            return 1 if self.mate[v] == v else self.reject(v, DEGREE)
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            if self.values[self.graph.arcs[k].edge] == OPEN:
                demand(self, self.graph.arcs[k].edge, self.mate[v] != v, hint_for(v, DEGREE))
        return 1

    cdef int on_complete(self) except -1 nogil:
        return (self.closer >= 0 or not self.loop) and (self.whole_rule or Propagator.on_complete(self))

    cdef int on_fixpoint(self) except -1 nogil:
        """Searches the graph now and then: sooner if the last search deduced something, and later if not."""
        if not self.loop or self.closer >= 0 or not self.n_on:
            return 1
        if self.told <= self.interval and not self.desk.thorough:
            return 1
        cdef Py_ssize_t before = self.desk.demands.size
        self.culprit = -1
        cdef int verdict = self.search_graph()
        if not verdict or self.desk.demands.size > before:
            self.interval //= 4
        else:
            self.interval = min(2 * self.interval + self.graph.n_edges // 8, 4 * <int64_t>self.graph.n_edges)
        self.told = 0
        self.desk.work += 15 * self.graph.n_edges
        return verdict

    cdef int search_graph(self) except -1 nogil:
        """Finds the edges that the loop cannot reach, and the bridges, by depth-first search (Tarjan)."""
        cdef int64_t base = self.stamp + 1
        cdef int v = self.graph.ends[2 * self.on[0]], top = 0, count = 1, edge, to, k
        cdef int64_t* mark = self.mark
        cdef int* low = self.low
        self.stamp += self.graph.n_vertices
        mark[v], low[v], self.tree_edge[v], k = base, 0, -1, self.graph.first[v]
        while True:
            if k < self.graph.first[v + 1]:
                edge, to = self.graph.arcs[k].edge, self.graph.arcs[k].to
                k += 1
                if self.values[edge] == FALSE or edge == self.tree_edge[v]:
                    continue
                if mark[to] >= base:
                    low[v] = min(low[v], <int>(mark[to] - base))
                    continue
                self.queue[top], self.cursor[top] = v, k
                top += 1
                v, k = to, self.graph.first[to]
                mark[v], low[v], self.tree_edge[v] = base + count, count, edge
                count += 1
            elif top:
                if low[v] == mark[v] - base:
                    edge = self.tree_edge[v]
                    if self.values[edge] == TRUE:
                        return self.reject(edge, BRIDGE)
                    demand(self, edge, False, hint_for(edge, BRIDGE))
                top -= 1
                to, v, k = v, self.queue[top], self.cursor[top]
                low[v] = min(low[v], low[to])
            else:
                break
        for k in range(self.n_on):
            if mark[self.graph.ends[2 * self.on[k]]] < base:
                return self.reject(self.on[k], UNREACHABLE)
        for edge in range(self.graph.n_edges):
            if self.values[edge] == OPEN and mark[self.graph.ends[2 * edge]] < base:
                demand(self, edge, False, hint_for(edge, UNREACHABLE))
        return 1

    cdef int on_explain(self, int edge, int hint) except -1 nogil:
        if edge == REJECTION:
            hint = self.rejection_hint
        cdef int subject = hint >> 2, why = hint & 3
        if why == DEGREE:
            return self.blame_vertex(subject)
        if edge == REJECTION:
            blame(self, subject if why != CYCLE else self.culprit)
        if why == CYCLE:
            return self.blame_cycle(subject, self.culprit if edge == REJECTION else edge)
        self.stamp += 3
        if why == BRIDGE:
            self.find_cut(self.graph.ends[2 * subject], self.graph.ends[2 * subject + 1], subject)
        else:
            blame(self, self.on[0])
            self.find_cut(self.graph.ends[2 * subject], self.graph.ends[2 * self.on[0]], -1)
        return self.blame_cut()

    cdef int blame_vertex(self, int v) except -1 nogil:
        """Blames the edges of v that are on and, unless there are two of them, those that are off."""
        cdef int k, value, n_on = 0
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            if seen(self, self.graph.arcs[k].edge) == TRUE:
                n_on += 1
        for k in range(self.graph.first[v], self.graph.first[v + 1]):
            value = seen(self, self.graph.arcs[k].edge)
            if value == TRUE or (value == FALSE and n_on < 2):
                blame(self, self.graph.arcs[k].edge)
        return 1

    cdef int blame_cycle(self, int closer, int edge) except -1 nogil:
        """Why `edge` cannot be on: it is `closer` and would leave an edge out, or the cycle has closed without it."""
        cdef Ints* output = &self.desk.output
        cdef int k, v = self.graph.ends[2 * closer], last = closer, outside = edge, n_blamed = 0
        if edge != closer:
            blame(self, closer)
        cdef Py_ssize_t path = output.size
        self.stamp += 3
        self.mark[v] = self.stamp - 2
        while v != self.graph.ends[2 * closer + 1]:
            k = self.graph.first[v]
            while self.graph.arcs[k].edge == last or seen(self, self.graph.arcs[k].edge) != TRUE:
                k += 1
            last, v = self.graph.arcs[k].edge, self.graph.arcs[k].to
            self.mark[v] = self.stamp - 2
            if self.times[last] >= self.desk.root:
                n_blamed += 1
            blame(self, last)
        self.desk.work += 20 * (output.size - path)
        if not self.loop:
            return 1
        if edge == closer:
            k = 0
            while self.mark[self.graph.ends[2 * self.on[k]]] == self.stamp - 2:
                k += 1
            outside = self.on[k]
        if n_blamed > SHORT_REASON:  # a cut around the cycle may be a shorter reason than the cycle itself
            if self.find_cut(self.graph.ends[2 * outside], self.graph.ends[2 * closer], closer) < n_blamed:
                output.size = path
                self.blame_cut()
        if edge == closer:
            blame(self, outside)
        return 1

    cdef int find_cut(self, int source, int target, int ignored) except -1 nogil:
        """Lists in self.cut settled edges that separate two vertices, if the edge `ignored` is left out.

        Returns how many of them were settled after the root, since only those make a reason longer. The caller has
        marked the vertices of the cycle, if there is one, with stamp - 2. The cut is taken from the far side, so that
        pockets within the near side add nothing to it.
        """
        cdef Py_ssize_t k
        cdef int n_blamed = 0
        self.mark_near_side(source, ignored)
        self.walk_far_side(target, ignored)
        self.desk.work += 15 * <int64_t>self.graph.n_vertices
        for k in range(self.cut.size):
            if self.times[self.cut.data[k]] >= self.desk.root:
                n_blamed += 1
        return n_blamed

    cdef void mark_near_side(self, int source, int ignored) noexcept nogil:
        """Marks what the source can reach by edges that are not off, without passing a vertex of the cycle."""
        cdef int64_t on_cycle = self.stamp - 2, near = self.stamp - 1
        cdef int64_t* mark = self.mark
        cdef int* queue = self.queue
        cdef int head = 0, tail = 1, k, v, edge, to
        queue[0], mark[source] = source, near
        while head < tail:
            v = queue[head]
            head += 1
            for k in range(self.graph.first[v], self.graph.first[v + 1]):
                edge, to = self.graph.arcs[k].edge, self.graph.arcs[k].to
                if mark[to] < on_cycle and edge != ignored and seen(self, edge) != FALSE:
                    queue[tail], mark[to] = to, near
                    tail += 1

    cdef int walk_far_side(self, int target, int ignored) except -1 nogil:
        """Goes through what the target can reach outside the near side, and lists the edges that keep the two apart."""
        cdef int64_t near = self.stamp - 1, far = self.stamp
        cdef int64_t* mark = self.mark
        cdef int* queue = self.queue
        cdef int head = 0, tail = 1, j, k, v, edge, to
        cdef bint open_side
        self.cut.size = 0
        queue[0], mark[target] = target, far
        while head < tail:
            v = queue[head]
            head += 1
            open_side = False
            for k in range(self.graph.first[v], self.graph.first[v + 1]):
                edge, to = self.graph.arcs[k].edge, self.graph.arcs[k].to
                if mark[to] < near:
                    queue[tail], mark[to] = to, far
                    tail += 1
                elif mark[to] == near and edge != ignored:
                    if seen(self, edge) == FALSE:
                        push(&self.cut, edge)
                    else:
                        open_side = True
            if open_side:  # v is on the cycle, and its two edges rule out a third
                for j in range(self.graph.first[v], self.graph.first[v + 1]):
                    if self.graph.arcs[j].edge != ignored and seen(self, self.graph.arcs[j].edge) == TRUE:
                        push(&self.cut, self.graph.arcs[j].edge)
        return 0

    cdef int blame_cut(self) except -1 nogil:
        cdef Py_ssize_t k
        for k in range(self.cut.size):
            blame(self, self.cut.data[k])
        return 1

    cdef inline int update_active(self, int v) except -1 nogil:
        cdef int* word = &self.active[v // 31]
        cdef int bit = 1 << v % 31
        cdef bint was_active = word[0] & bit != 0
        cdef bint is_active = self.mate[v] != v and self.n_open[v] > 0
        if is_active != was_active:
            put(self, word, word[0] ^ bit)
        return 0

    cdef int on_key(self) except -1 nogil:
        """The mates of the vertices that both have an edge and may get another."""
        cdef int w, v, bits, mate
        if not self.whole_rule:
            return 0
        if self.closer >= 0:
            emit(self, -1)
            return 1
        for w in range(self.graph.n_vertices // 31 + 1):
            bits, v = self.active[w], 31 * w
            while bits:
                if bits & 1:
                    mate = self.mate[v]
                    if mate != INNER and not self.n_open[mate]:
                        mate = v  # the other end is finished with, so it does not matter where it is
                    if mate > v:
                        pass  # a fragment is named once, at its higher end
                    elif self.graph.n_vertices < 1 << 15:
                        emit(self, v << 16 | mate + 1)
                    else:
                        emit(self, v)
                        emit(self, mate)
                bits >>= 1
                v += 1
        return 1
