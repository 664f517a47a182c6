// The programs that both recorders run. Their data is small, as in a class: the longer a list in scope is,
// the more a recorder of reprs loses.
import { FIBONACCI, PROGRAMS } from "../../support/programs";

export const VARIED: Record<string, string> = {
  "numbers only": `
def collatz(n):
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps

print(max(collatz(n) for n in range(1, 500)))`,
  recursion: `${FIBONACCI}print(fib(20))`,
  "bubble sort": `${PROGRAMS.bubble.code}
print(sum(bubble([n * k % 50 for n in range(50)])[9] for k in range(1, 20)))`,
  sieve: `
def primes(limit):
    is_prime = [True] * limit
    found = []
    for n in range(2, limit):
        if is_prime[n]:
            found.append(n)
            for multiple in range(n * n, limit, n):
                is_prime[multiple] = False
    return found

print(sum(len(primes(limit)) for limit in range(50, 130)))`,
  "table of a common subsequence": `
def common(a, b):
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a)):
        for j in range(len(b)):
            if a[i] == b[j]:
                table[i + 1][j + 1] = table[i][j] + 1
            else:
                table[i + 1][j + 1] = max(table[i][j + 1], table[i + 1][j])
    return table[-1][-1]

words = "recording interpreter blockwise explanation repairing classroom variables timeline function recursion".split()
print(sum(common(a, b) for a in words for b in words))`,
  "counting words": `
def tally(text):
    counts = {}
    for word in text.split():
        word = word.strip(",.").lower()
        counts[word] = counts.get(word, 0) + 1
    return max(counts, key=counts.get)

text = "The page runs the program, and the page shows each step of the program as it was. " * 3
print({tally(text) for _ in range(300)})`,
  "search of a maze": `
from collections import deque

def distance(size):
    queue, seen = deque([(0, 0, 0)]), {(0, 0)}
    while queue:
        x, y, far = queue.popleft()
        for a, b in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            if 0 <= a < size and 0 <= b < size and (a, b) not in seen and (a % 4 != 1 or b % 5 == 0):
                seen.add((a, b))
                queue.append((a, b, far + 1))
    return far

print(sum(distance(7) for _ in range(60)))`,
  "tree of objects": `
class Node:
    def __init__(self, key):
        self.key = key
        self.left = self.right = None

def insert(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node

def build(count):
    root = None
    for n in range(count):
        root = insert(root, n * 617 % count)
    return root.right.key

print(build(1000))`,
  generators: `
def numbers(limit):
    for n in range(limit):
        yield n

def odd_squares(source):
    for n in source:
        if n % 2:
            yield n * n

def total(limit):
    result = 0
    for square in odd_squares(numbers(limit)):
        result += square
    return result

print(total(8000))`,
  "building strings": `
def shift(text, by):
    result = ""
    for letter in text:
        if letter.isalpha():
            letter = chr((ord(letter) - 97 + by) % 26 + 97)
        result += letter
    return result

print(len({shift("see python run block by block with real values", by) for by in range(300)}))`,
};

/** It takes `size * size * 1.5` steps or so. */
export const sorting = (size: number) =>
  `${PROGRAMS.bubble.code}print(bubble(list(range(${size}, 0, -1)))[0])\n`;

/** The same steps, whatever the length of the list. They read it, write to it, and pass it on. */
export const besideList = (length: number) => `
def first(values):
    return values[0]

def work(values):
    total = 0
    for n in range(150_000):
        values[n % 100] += 1
        total += first(values)
    return total

print(work([0] * ${length}))`;
