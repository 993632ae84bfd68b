"""Every parameter, declared once. Panel, flags, file keys and validation all come from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from gridlab.errors import InputError, quoted
from gridlab.language import later, tr
from gridlab.world.dynamics import MAX_REWARD

Value = float | int | str | None

MAX_EPISODES = 5_000_000
MAX_STEPS = 1_000_000


@dataclass(frozen=True)
class Parameter:
    key: str
    symbol: str
    title: str
    help: str  # says what raising it does
    default: Value
    limits: tuple[float, float] | None = None  # None where it takes only words
    whole: bool = False
    words: tuple[str, ...] = ()
    open_below: bool = False  # whether the lower limit itself is refused
    optional: bool = False  # whether it can be switched off
    free_text: bool = False
    step: float = 1  # of a spin box's arrows
    rare: bool = False  # folded away in the panel
    needs: tuple[str, ...] = ()  # a key, then the words for which this one matters; none: if set

    @property
    def flag(self) -> str:
        return "--" + self.key.replace("_", "-")

    def applies(self, values: Mapping[str, Value]) -> bool:
        """Whether it has any effect, given all of a method's values."""
        if not self.needs or self.needs[0] not in values:
            return True
        other, *words = self.needs
        is_met = values[other] in words if words else values[other] is not None
        return is_met and PARAMETERS[other].applies(values)

    def read(self, value: object) -> Value:
        """`value`, from a file, a script or a command line, checked and in its plain type."""
        if isinstance(value, str):
            word = value.strip().lower()
            if word in self.words:
                return word
            if self.free_text:
                return value
            if word == "none" and self.optional:
                return None
            try:
                value = float(word.replace("−", "-"))
            except ValueError:
                raise self._refusal(value) from None
        if value is None and self.optional:
            return None
        if self.limits is None or isinstance(value, bool) or not isinstance(value, Real):
            raise self._refusal(value)
        low, high = self.limits
        if not (value <= high and (value > low if self.open_below else value >= low)):  # type: ignore[operator]
            raise self._refusal(value)
        number = float(value)
        if self.whole and not number.is_integer():
            raise self._refusal(value)
        return int(number) if self.whole else number

    @property
    def allowed(self) -> str:
        choices = list(self.words)
        if self.limits:
            low, high = (f"{end:,.0f}" if end >= 1000 else f"{end:,.10g}" for end in self.limits)
            if self.whole:
                choices.insert(0, tr("a whole number from {low} to {high}", low=low, high=high))
            elif self.open_below:
                choices.insert(0, tr("a number above {low}, at most {high}", low=low, high=high))
            else:
                choices.insert(0, tr("a number from {low} to {high}", low=low, high=high))
        return tr(" or ").join(choices)

    def _refusal(self, value: object) -> InputError:
        shown = f"{value:.12g}" if isinstance(value, float) else quoted(value)
        return InputError(
            tr(
                "{key} must be {allowed}, not {value}",
                key=self.key,
                allowed=self.allowed,
                value=shown,
            )
        )


_EPSILON_GREEDY = ("behaviour", "epsilon-greedy")

# fmt: off
_DECLARED = (
    Parameter(
        "alpha", "α", later("Step size"),
        later("Higher learns faster from each step, and leaves the values noisier. "
              "1/n makes each entry the plain mean of its targets."),
        0.1, (0, 1), words=(later("1/n"),), open_below=True, step=0.05),
    Parameter(
        "gamma", "γ", later("Discount"),
        later("Higher makes distant rewards count for more. It is the world's, unless set here."),
        None, (0, 1), optional=True, step=0.05),
    Parameter(
        "epsilon", "ε", later("Exploration"),
        later("Higher takes more actions at random: more is found, and more is paid for it."),
        0.1, (0, 1), step=0.05, needs=_EPSILON_GREEDY),
    Parameter(
        "temperature", "τ", later("Temperature"),
        later("Higher makes softmax choose more evenly; lower makes it greedier."),
        1.0, (1e-6, 1e6), step=0.1, needs=("behaviour", "softmax")),
    Parameter(
        "n", "n", later("Steps ahead"),
        later("Higher puts more real rewards in the target, and leans less on estimates."),
        4, (1, MAX_STEPS), whole=True),
    Parameter(
        "lambda", "λ", later("Trace decay"),
        later("Higher passes each TD error further back along the route."),
        0.9, (0, 1), step=0.05),
    Parameter(
        "planning_steps", "n", later("Planning"),
        later("Higher replays more remembered steps after each real one."),
        5, (0, 10_000), whole=True),
    Parameter(
        "kappa", "κ", later("Bonus"),
        later("Higher draws the agent sooner to what it has not tried for long."),
        0.001, (0, 1000), step=0.001),
    Parameter(
        "visits", "", later("Visits"),
        later("Learn from only the first visit in each episode, or from every visit."),
        "first", words=(later("first"), later("every"))),
    Parameter(
        "policy", "π", later("Policy"),
        later("The policy whose values are wanted: random, optimal, a map of arrows, "
              "chances such as up=0.1,right=0.9, or a CSV file."),
        "random", words=(later("random"), later("optimal")), free_text=True),
    Parameter(
        "evaluation_sweeps", "k", later("Evaluation"),
        later("The most sweeps spent on a policy. Higher evaluates it more fully."),
        200, (1, MAX_EPISODES), whole=True),
    Parameter(
        "order", "", later("Order"),
        later("A synchronous sweep reads the last sweep's values; in-place reads the newest."),
        "synchronous", words=(later("synchronous"), later("in-place"))),
    Parameter(
        "episodes", "", later("Episodes"),
        later("Where playing stops. Higher trains for longer; you can also go on past it."),
        500, (1, MAX_EPISODES), whole=True, step=100),
    Parameter(
        "seed", "", later("Seed"),
        later("Another seed gives other random numbers. The same seed always gives the same run."),
        0, (0, 2**53 - 1), whole=True),
    Parameter(
        "behaviour", "", later("Behaviour"),
        later("How actions are chosen while learning."),
        "epsilon-greedy", words=(later("epsilon-greedy"), later("softmax"), later("random")),
        rare=True),
    Parameter(
        "epsilon_decay", "", later("ε decay"),
        later("Higher makes ε fall more slowly: ε = end + (ε − end) exp(−count / decay)."),
        None, (0, 1e12), open_below=True, optional=True, step=50, rare=True,
        needs=_EPSILON_GREEDY),
    Parameter(
        "epsilon_end", "", later("ε at the end"),
        later("Higher leaves more exploration once ε has decayed."),
        0.01, (0, 1), step=0.01, rare=True, needs=("epsilon_decay",)),
    Parameter(
        "decay_by", "", later("Decay by"),
        later("Whether the decay of ε counts episodes or steps."),
        "episode", words=(later("episode"), later("step")), rare=True, needs=("epsilon_decay",)),
    Parameter(
        "alpha_decay", "", later("α decay"),
        later("Higher shrinks the step size faster: an entry's n-th visit uses α / n^decay."),
        0.0, (0, 1), step=0.1, rare=True),
    Parameter(
        "traces", "", later("Traces"),
        later("A visit sets the entry's trace to 1 (replacing), or adds 1 to it (accumulating)."),
        "replacing", words=(later("replacing"), later("accumulating")), rare=True),
    Parameter(
        "improve", "", later("Improve π"),
        later("When π turns greedy in the new values: after each update, as in the book, "
              "or only once the whole episode has been learned from."),
        "each-step", words=(later("each-step"), later("each-episode")), rare=True),
    Parameter(
        "precision", "", later("Precision"),
        later("Full ties only what rounding cannot tell apart. "
              "Coarse is for runs saved by older versions: it ties within 1e-10."),
        "full", words=(later("full"), later("coarse")), rare=True),
    Parameter(
        "theta", "θ", later("Threshold"),
        later("Changes smaller than this are ignored. Higher stops sooner, and is less exact."),
        1e-8, (1e-15, 1000), step=0.001, rare=True),
    Parameter(
        "initial", "", later("Initial value"),
        later("Higher makes untried actions look better, which drives exploration. "
              "Random draws each entry between −1 and 1."),
        0.0, (-MAX_REWARD, MAX_REWARD), words=(later("random"),), rare=True),
    Parameter(
        "max_steps", "", later("Step limit"),
        later("An episode is cut after this many steps. Higher lets it wander for longer."),
        1000, (1, MAX_STEPS), whole=True, step=100, rare=True),
)
# fmt: on

PARAMETERS = {parameter.key: parameter for parameter in _DECLARED}
