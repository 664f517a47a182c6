//! Random programs for the property tests. Each ends, whatever it raises on the way.

use proptest::prelude::*;
use proptest::sample::select;

type Lines = Vec<String>;

fn number() -> impl Strategy<Value = String> {
    select(
        &[
            "0",
            "1",
            "2",
            "-1",
            "a",
            "b",
            "a + b",
            "a % 3",
            "len(xs)",
            "7 // b",
            "xs[a]",
            "helper(a)",
            "next(feed, 0)",
            "(b := a - 1)",
        ][..],
    )
    .prop_map(str::to_owned)
}

fn condition() -> impl Strategy<Value = String> {
    (number(), select(&["<", "==", "!=", "and", "or"][..]), number())
        .prop_map(|(a, op, b)| format!("{a} {op} {b}"))
}

fn simple() -> impl Strategy<Value = String> {
    let forms = [
        "a = #",
        "b += #",
        "xs.append(#)",
        "xs[0] = #",
        "xs = xs[:3] + [#]",
        "d[#] = xs",
        "print(a, b, xs, #)",
        "a, b = b, #",
        "box.items += [#]",
        "assert #",
        "return #",
        "raise KeyError(#)",
        "break",
        "continue",
        "pass",
        "yield #",
        "yield from gen(#)",
        "print([x + # for x in xs[:2]], sorted(locals()))",
        "print(d, box.items, {a, b, 9})",
    ];
    (select(forms.to_vec()), number()).prop_map(|(form, number)| form.replace('#', &number))
}

fn suite(header: impl Into<String>, body: &[String]) -> Lines {
    std::iter::once(header.into()).chain(body.iter().map(|line| format!("  {line}"))).collect()
}

fn body() -> impl Strategy<Value = Lines> {
    let leaf = prop::collection::vec(simple(), 1..3);
    leaf.prop_recursive(3, 24, 3, |inner| {
        let compound = (0..11usize, condition(), inner.clone(), inner.clone(), inner.clone()).prop_map(
            |(form, test, a, b, c)| {
                match form {
                    0 => vec![suite(format!("if {test}:"), &a)],
                    1 => vec![suite(format!("if {test}:"), &a), suite("elif b:", &b), suite("else:", &c)],
                    2 => vec![suite("for a in range(3):", &a)],
                    3 => vec![suite("for b in gen(2):", &a), suite("else:", &b)],
                    4 => vec![suite(format!("while next(fuel, 0) and ({test}):"), &a), suite("else:", &b)],
                    5 => vec![suite("try:", &a), suite("except KeyError as e:", &b), suite("except:", &c)],
                    6 => vec![suite("try:", &a), suite("finally:", &b)],
                    7 => vec![
                        suite("try:", &a),
                        suite("except (IndexError, AssertionError):", &b),
                        suite("else:", &c),
                        suite("finally:", &["print('out')".into()]),
                    ],
                    8 => vec![suite(format!("with Guard(bool({test})):"), &a)],
                    9 => vec![suite(
                        "match xs:",
                        &[suite("case [a, *_] if a:", &a), suite("case []:", &b)].concat(),
                    )],
                    _ => vec![a, b],
                }
                .concat()
            },
        );
        prop::collection::vec(compound, 1..3).prop_map(|statements| statements.concat())
    })
}

pub fn program() -> impl Strategy<Value = String> {
    body().prop_map(|body| {
        let body =
            suite("  for _ in range(2):", &body.iter().map(|line| format!("  {line}")).collect::<Vec<_>>())
                .join("\n");
        format!(
            "class Guard:
  def __init__(self, swallows): self.swallows, self.items = swallows, []
  def __enter__(self): print('enter')
  def __exit__(self, kind, *rest):
    print('exit', kind)
    return self.swallows and kind is not GeneratorExit
def helper(n):
  return 1 if n <= 0 or n > 5 else n + helper(n - 1)
def gen(n):
  for i in range(min(n, 2)): yield i
def main(a, b):
  xs, d, box, feed, fuel = [1, 2], {{}}, Guard(False), gen(2), iter(range(1, 9))
{body}
result = main(1, 2)
print(list(result) if hasattr(result, 'send') else result)
"
        )
    })
}

/// Changes to collections that are too large to be compared whole at each step. `n` and `m` are numbers.
pub fn mutation() -> impl Strategy<Value = String> {
    let forms = [
        "xs.append(n)",
        "xs.pop()",
        "xs.pop(n)",
        "xs.pop(-m - 1)",
        "xs.insert(n - 40, m)",
        "xs.insert(900, m)",
        "xs[n] = m",
        "xs[-1 - n] += m",
        "del xs[n]",
        "xs.extend([n, m])",
        "xs += [n]",
        "xs[n:n + 2] = [m]",
        "xs.reverse()",
        "xs[n], xs[m] = xs[m], xs[n]",
        "bisect.insort(xs, n)",
        "heapq.heappush(heap, n % 5)",
        "heapq.heappop(heap)",
        "heapq.heapreplace(heap, n % 7)",
        "heapq.heappushpop(heap, m)",
        "d[n] = m",
        "d[n + 500] = m",
        "d.pop(n, None)",
        "d.popitem()",
        "d.setdefault(n * 3, [])",
        "d[float(n)] = 'f'",
        "d.update({n: 0, 'k': m})",
        "line.append(n)",
        "line.appendleft(n)",
        "line.pop()",
        "line.popleft()",
        "line[n] = m",
        "line.rotate(n)",
        "seen.add(n * 7)",
        "seen.discard(n)",
        "seen.pop()",
        "seen |= {n, -m}",
        "order[n] = m",
        "order[n + 200] = m",
        "order.popitem(last=False)",
        "order.move_to_end(next(iter(order)))",
        "groups[n * 2].append(m)",
        "groups[n] += [m]",
        "grid[n % 2][m] = n",
        "flags[n] = m",
        "memoryview(flags)[n] = m",
        "io.BytesIO(bytes([n, m])).readinto(flags)",
        "line.extendleft([n, m])",
        "line += [n]",
        "line.rotate(-n)",
        "d |= {n + 70: m, m: n}",
        "d.update([(n, m)], k=n)",
        "d.pop(n, 0); d[n] = 1; del d[n]",
        "d[Point(n % 3, 0)] = m",
        "d[keys[n % 3]] = m",
        "d[Key(n % 4)] = m",
        "d.pop(Key(n % 4), None)",
        "seen -= {n, m}",
        "seen.update(range(n, n + 9))",
        "seen.symmetric_difference_update([n, m + 80])",
        "tally.update([n, m, n])",
        "tally[n] -= m",
        "eval('xs.append(n)')",
        "exec('for i in range(3): xs[i] = d[i + n] = m')",
        "exec('d[n] = 0; del d[n]')",
        "list(map(xs.append, (n, m)))",
        "next(iter(xs.pop, None))",
        "sorted([xs, grid[0]], key=list.pop)",
        "bisect.insort(a=xs, x=n)",
        "random.shuffle(x=xs)",
        "operator.setitem(xs, n, m)",
        "list.__setitem__(xs, n, m)",
        "xs.__iadd__([n])",
        "print(n, end='', file=types.SimpleNamespace(write=lambda text: xs.append(m)))",
        "own.__init__([n, m])",
        "own.put(n)",
        "collections.ChainMap(d)[n] = m",
        "wrapped[n] = m; del wrapped[n]",
        "wrapped[n] = m",
        "box.__dict__.update(a=n)",
        "vars(box)['b'] = m",
        "setattr(box, 'c', n)",
        "object.__setattr__(box, 'd', m)",
        "vars(box).pop('cached', 0); box.cached",
        "functools.reduce(lambda box, name: setattr(box, name, n) or box, 'ef', box)",
        "type.__setattr__(Box, 'shared', n)",
        "setattr(Box, 'shared', m)",
        "waiting.put(n)",
    ];
    (select(forms.to_vec()), 0..60usize, 0..60usize)
        .prop_map(|(form, n, m)| format!("n, m = {n}, {m}; {form}"))
}

pub const LARGE_COLLECTIONS: &str = "import bisect, collections, functools, heapq, io, operator, queue, random, types
ballast = list(range(20000))
Point = collections.namedtuple('Point', 'x y')
class Key:
    def __init__(self, n): self.n = n
    def __hash__(self): return self.n
    def __eq__(self, other): return isinstance(other, Key) and self.n == other.n
    def __repr__(self): return f'Key(n={self.n})'
class Own(list):
    def __init__(self, items): super().__init__(items)
    def put(self, item): super().__setitem__(0, item)
class Box:
    shared = 0
    cached = functools.cached_property(lambda self: n)
keys, own, box, waiting, tally = [Key(0), Key(1), Key(2)], Own([0]), Box(), queue.Queue(), collections.Counter(range(70))
wrapped = collections.UserDict()
inner, queued, view = wrapped.data, waiting.queue, tally.items()
xs, d, seen, heap = list(range(100)), dict.fromkeys(range(100), 0), set(range(100)), sorted(i % 5 for i in range(100))
line, order = collections.deque(range(100), maxlen=102), collections.OrderedDict.fromkeys(range(100))
groups, grid, flags = collections.defaultdict(list, {i: [] for i in range(70)}), [[0] * 80, [0] * 80], bytearray(80)
def show():
    print('\\n'.join(map(str, [xs, d, seen, heap, f'deque({list(line)})', f'OrderedDict({dict(order.items())})', f'defaultdict({dict(groups)})', grid, f'bytearray({list(flags)})',
        f'Own({own})', 'Box(' + ', '.join(f'{name}={value}' for name, value in vars(box).items()) + ')', f\"<class 'Box' shared={Box.shared}>\",
        f'Counter({dict(tally)})', view, inner, queued])))
";
