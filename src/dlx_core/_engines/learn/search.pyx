"""The search loop of `learn`: decide, propagate, and at a conflict learn a clause and jump back (CDCL).

Level 0 holds what is true in every solution, and level 1 the question's assumptions. No clause ever blocks a solution,
so all that is learned stays valid for later questions. Instead, a solution freezes the decisions that led to it, and
the search backtracks over those one by one: the last is flipped and joins the level below, as if assumed.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport Ints, extend, pop, push
from dlx_core._model cimport Model
from dlx_core._engines.engine cimport Engine, needs_options, slice_is_over
from dlx_core._engines.learn.analysis cimport Analysis
from dlx_core._engines.learn.assignment cimport BY_CLAUSE, DECIDED, Assignment, Variable, assign
from dlx_core._engines.learn.formula cimport ALWAYS, Effects, Formula, Group, Table
from dlx_core._engines.learn.propagation cimport check_solution, explain, propagate, set_up_root
from dlx_core._engines.luby cimport luby


@cython.final
cdef class Learn(Engine):
    name = "learn"

    cdef Assignment assignment
    cdef Analysis analysis
    cdef bint unsatisfiable  # the problem has no solution
    cdef bint finished  # this question has no further one
    cdef int frozen  # learning may not jump back below this level; at least 1
    cdef bint assuming  # level 1 has a literal that is not implied
    cdef Ints units  # learned while above level 0, to be put there before the next question
    cdef Ints atoms  # the assumptions from assume_atoms()
    cdef int contradicted  # an assumption that was false when it was made, or -1
    cdef Ints reasons  # scratch
    cdef int64_t restart_unit, next_restart, reduction_gap, next_reduction  # in conflicts
    cdef int64_t next_switch  # between focused and stable branching
    cdef int64_t conflicts, restarts, reductions  # ever
    cdef int64_t learned_literals  # in the clauses that this question's conflicts gave
    cdef int64_t old_conflicts, old_restarts, old_propagations  # those of earlier questions

    def __init__(self, Model model, rules, settings):
        Engine.__init__(self, model)
        self.own(&self.units)
        self.own(&self.atoms)
        self.own(&self.reasons)
        self.assignment = Assignment(model, rules, settings.tables, settings.audit)
        self.analysis = Analysis(self.assignment)
        self.restart_unit = settings.restart_conflicts
        self.next_reduction = self.reduction_gap = settings.first_reduction
        with nogil:
            self.unsatisfiable = not set_up_root(self.assignment)

    def shuffle(self, uint64_t seed):
        self.assignment.backtrack(0)
        self.assignment.vsids.shuffle(seed)

    cdef int begin(self) except -1 nogil:
        cdef Py_ssize_t k
        self.old_conflicts, self.old_restarts = self.conflicts, self.restarts
        self.learned_literals = 0
        self.old_propagations = self.assignment.propagations
        self.next_restart = self.conflicts + self.restart_unit
        self.next_switch = self.conflicts + 20 * self.restart_unit + self.assignment.formula.first_option
        self.assignment.vsids.set_focused(True)
        self.finished = not self.return_to_root()
        self.atoms.size, self.contradicted = 0, -1
        if self.finished:
            return 0
        for k in range(self.chosen.size):
            if not self.assume_option(self.chosen.data[k], True):
                self.finished = True
        for k in range(self.forbidden.size):
            if not self.assume_option(self.forbidden.data[k], False):
                self.finished = True
        return 0

    def assume_atoms(self, literals):
        """Adds assumptions, just after start(). They are literals of atoms, as in ../deduction/trail.pxd."""
        cdef int literal, atom, n_options = self.model.n_options
        for literal in literals if not self.finished else ():
            atom = literal >> 1
            if not 0 <= atom < n_options + self.model.n_columns:
                raise IndexError(f"there is no atom {atom}")
            push(&self.atoms, literal)
            if not (
                self.assume_option(atom, not literal & 1) if atom < n_options
                else self.assume(self.assignment.formula.fact[atom - n_options] ^ (literal & 1))
            ):
                self.finished = True

    def failed(self):
        """After a question without a solution: some of its assumptions that allow none, as literals of atoms."""
        cdef Py_ssize_t k
        cdef set blamed = set()
        if self.unsatisfiable:
            return []
        if self.contradicted >= 0:
            blamed.add(self.contradicted >> 1)
        else:
            blamed = self.variables_behind_conflict()
        literals = [2 * self.chosen.data[k] for k in range(self.chosen.size)]
        literals += [2 * self.forbidden.data[k] + 1 for k in range(self.forbidden.size)]
        literals += [self.atoms.data[k] for k in range(self.atoms.size)]
        return [literal for literal in literals if self.is_among(literal, blamed)]

    cdef set variables_behind_conflict(self):
        cdef int literal
        cdef set seen = set()
        self.reasons.size = 0
        extend(&self.reasons, self.assignment.conflict.data, self.assignment.conflict.size)
        while self.reasons.size:
            literal = pop(&self.reasons)
            if self.assignment.variables[literal >> 1].level and literal >> 1 not in seen:
                seen.add(literal >> 1)
                explain(self.assignment, literal, &self.reasons)
        return {v for v in seen if self.assignment.variables[<int>v].why == DECIDED}

    cdef bint is_among(self, int literal, set variables) except -1:
        """Whether assuming a literal of an atom sets one of these variables."""
        cdef Formula formula = self.assignment.formula
        cdef int column, atom = literal >> 1
        if atom >= self.model.n_options:
            return formula.fact[atom - self.model.n_options] >> 1 in variables
        if formula.literal[atom] >= 0:
            return formula.literal[atom] >> 1 in variables
        if literal & 1:
            return formula.first_ban + atom in variables
        for column in self.model.column[self.model.start[atom]:self.model.start[atom + 1]]:
            if column >= self.model.n_items and formula.fact[column] >> 1 in variables:
                return True
        return False

    cdef int return_to_root(self) except -1 nogil:
        """Puts the learned units on level 0 and opens an empty level 1, unless the problem has no solution."""
        cdef Py_ssize_t k
        self.assignment.backtrack(0)
        for k in range(self.units.size):
            if not self.assume(self.units.data[k]):
                self.unsatisfiable = True
        self.units.size = 0
        self.unsatisfiable = self.unsatisfiable or not propagate(self.assignment)
        if not self.unsatisfiable:
            self.assignment.open_level()
        self.frozen, self.assuming = 1, False
        return not self.unsatisfiable

    cdef inline bint assume(self, int literal) noexcept nogil:
        """Makes a literal true without opening a level. Returns False if it is false already."""
        if not self.assignment.value[literal]:
            assign(self.assignment, literal, DECIDED, 0)
            self.assuming = True
        if self.assignment.value[literal] < 0:
            self.contradicted = literal
        return self.assignment.value[literal] > 0

    cdef bint assume_option(self, int option, bint chosen) noexcept nogil:
        """Assumes that an option is chosen, or that it is not. A row of a table is chosen by assuming its facts."""
        cdef int e, literal = self.assignment.formula.literal[option]
        cdef bint possible = True
        if literal >= 0:
            return self.assume(literal if chosen else literal ^ 1)
        if not chosen:
            self.assignment.has_bans = True
            return self.assume(2 * (self.assignment.formula.first_ban + option))
        for e in range(self.model.start[option], self.model.start[option + 1]):
            if self.model.column[e] >= self.model.n_items:
                if not self.assume(self.assignment.formula.fact[self.model.column[e]]):
                    possible = False
        return possible

    cdef int search(self) except -1 nogil:
        cdef int literal
        while not self.finished:
            if not propagate(self.assignment):
                self.handle_conflict()
                continue
            if self.conflicts >= self.next_restart:
                self.restart()
            if self.conflicts >= self.next_reduction:
                self.reduce()
            if self.found >= self.solution_limit:
                break
            literal = self.next_decision()
            if literal >= 0:
                if slice_is_over(self):
                    break
                self.nodes += 1
                self.assignment.open_level()
                assign(self.assignment, literal, DECIDED, 0)
            elif check_solution(self.assignment):
                self.record_assignment()
                self.flip(self.assignment.level)
            else:
                self.handle_conflict()
            self.work += 2 * (self.assignment.work + self.assignment.vsids.work) + 100
            self.assignment.work = self.assignment.vsids.work = 0
        return self.finished

    cdef inline int next_decision(self) noexcept nogil:
        """The literal to try next, or -1 if every variable has a value."""
        cdef int v = self.assignment.vsids.next(self.assignment.value)
        if v < 0:
            return -1
        if v >= self.assignment.formula.first_option and self.is_worth_choosing(v):
            return 2 * v
        return 2 * v + self.assignment.vsids.phase[v]

    cdef inline bint is_worth_choosing(self, int option) noexcept nogil:
        """Whether to try an option's variable as true, even if it was false last time.

        Choosing an option says far more than ruling one out. But the parts of a problem that have been solved must be
        put back as they were after a jump or a restart, or they would be searched again and again. So an option stays
        out if a rival that was chosen last time is still open, unless the search is focused on that very option.
        """
        cdef Group* groups = self.assignment.formula.groups.data
        cdef Effects* effects = self.assignment.formula.effects + 2 * option
        cdef int j, k, group, rival
        if self.assignment.vsids.focused and self.assignment.vsids.activity[option] > self.assignment.vsids.stale:
            return True
        if not self.assignment.vsids.phase[option]:
            return True
        for j in range(effects[0].groups, effects[1].groups):
            group = self.assignment.formula.grouped[j]
            if groups[group].most > 1:
                continue
            for k in range(groups[group].first, groups[group].end):
                rival = self.assignment.formula.members.data[k]
                if not self.assignment.value[rival] and self.assignment.vsids.phase[rival >> 1] == rival & 1:
                    self.assignment.work += k - groups[group].first
                    return False
        return True

    cdef int handle_conflict(self) except -1 nogil:
        """Learns from the conflict and jumps back."""
        cdef Py_ssize_t k
        cdef int level = 0, offset, literal
        self.conflicts += 1
        for k in range(self.assignment.conflict.size):  # a constraint may notice a conflict late
            level = max(level, self.assignment.variables[self.assignment.conflict.data[k] >> 1].level)
        if level <= self.frozen:
            if level == 0:
                self.unsatisfiable = True
            self.flip(level)
            return 0
        self.assignment.backtrack(level)
        self.analysis.run()
        self.assignment.vsids.decay()
        self.learned_literals += self.analysis.clause.size
        literal = self.analysis.clause.data[0]
        offset = self.assignment.learn(&self.analysis.clause, self.analysis.glue)
        self.assignment.backtrack(max(self.analysis.level, self.frozen))
        if offset >= 0:
            assign(self.assignment, literal, BY_CLAUSE, offset)
            return 0
        push(&self.units, literal)
        if self.frozen == 1 and not self.assuming:
            self.finished = not self.return_to_root()
        else:
            assign(self.assignment, literal, DECIDED, 0)
            self.assignment.variables[literal >> 1].level = 0
        return 0

    cdef void flip(self, int level) noexcept nogil:
        """No further solution has the decisions up to this level: takes the other branch of the last one."""
        if level <= 1:
            self.finished = True
            return
        cdef int decision = self.assignment.trail[self.assignment.levels[level - 1].trail]
        self.frozen = level - 1
        self.assignment.backtrack(self.frozen)
        self.assume(decision ^ 1)

    cdef void restart(self) noexcept nogil:
        """Takes back the decisions, but for those that would be made again, and switches the mode if it is time."""
        cdef int level = self.frozen, literal = self.next_decision()
        cdef double* activity = self.assignment.vsids.activity
        cdef int64_t so_far = self.conflicts - self.old_conflicts
        self.restarts += 1
        self.next_restart = self.conflicts + self.restart_unit * luby(self.restarts - self.old_restarts)
        if self.conflicts >= self.next_switch:
            self.assignment.vsids.set_focused(not self.assignment.vsids.focused)
            self.next_switch += so_far // 4 if self.assignment.vsids.focused else 2 * so_far
        if literal < 0:
            return
        while level < self.assignment.level and (
            activity[self.assignment.trail[self.assignment.levels[level].trail] >> 1] > activity[literal >> 1]
        ):
            level += 1
        self.assignment.backtrack(level)

    cdef int reduce(self) except -1 nogil:
        """Thins out the learned clauses. Those that are reasons on the trail stay, but get new offsets."""
        cdef Variable* variable
        cdef int k, n = 0
        self.reductions += 1
        self.next_reduction = self.conflicts + self.reduction_gap + self.reduction_gap * self.reductions // 8
        self.reasons.size = 0
        for k in range(self.assignment.size):
            variable = &self.assignment.variables[self.assignment.trail[k] >> 1]
            if self.has_learned_reason(variable):
                push(&self.reasons, variable.source)
        self.assignment.clauses.reduce(&self.reasons)
        for k in range(self.assignment.size):
            variable = &self.assignment.variables[self.assignment.trail[k] >> 1]
            if self.has_learned_reason(variable):
                variable.source = self.reasons.data[n]
                n += 1
        self.assignment.work += 3 * self.assignment.clauses.arena.size
        return 0

    cdef inline bint has_learned_reason(self, const Variable* variable) noexcept nogil:
        return variable.why == BY_CLAUSE and variable.source >= self.assignment.clauses.first_learned

    cdef int record_assignment(self) except -1 nogil:
        """Records the solution that a full assignment stands for: its true options, and the row left in each table."""
        cdef int k, row, first_option = self.assignment.formula.first_option
        cdef Table* tables = self.assignment.formula.tables.data
        self.solution.size = 0
        if needs_options(self):
            for k in range(first_option, self.assignment.formula.first_ban):
                if self.assignment.value[2 * k] > 0:
                    push(&self.solution, self.assignment.formula.option[k - first_option])
            for k in range(self.assignment.formula.tables.size):
                row = 0
                while not self.assignment.rows[k] >> row & 1:
                    row += 1
                push(&self.solution, self.model.users[self.model.first[tables[k].item] + row])
        return self.record_solution()

    def counters(self):
        return {
            "conflicts": self.conflicts - self.old_conflicts,
            "restarts": self.restarts - self.old_restarts,
            "propagations": self.assignment.propagations - self.old_propagations,
            "learned": self.assignment.clauses.n_learned,
            "learned literals": self.learned_literals,
        }

    def audit(self, solution):
        """With Settings.audit: how many clauses were ever learned, and those of them that this solution breaks."""
        cdef int o, v
        cdef Py_ssize_t at = 0
        cdef Ints* audit = &self.assignment.audit
        cdef int first_ban = self.assignment.formula.first_ban
        true = {ALWAYS}
        for o in range(self.model.n_options):  # as if all other options were banned
            true.add(2 * (first_ban + o) + 1 if o in solution else 2 * (first_ban + o))
        for o in solution:
            true.add(self.assignment.formula.literal[o])
        for column in self.model.given(solution):
            if column >= self.model.n_items:
                true.add(self.assignment.formula.fact[<int>column])
        for v in range(first_ban):
            if 2 * v not in true:
                true.add(2 * v + 1)
        clauses = []
        while at < audit.size:
            clauses.append([audit.data[at + 1 + v] for v in range(audit.data[at])])
            at += 1 + audit.data[at]
        return len(clauses), [clause for clause in clauses if true.isdisjoint(clause)]
