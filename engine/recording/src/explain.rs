//! A plain sentence for each of the errors that beginners meet most. No model is involved.

use crate::ending::PythonError;

/// The class, words in the message, and the sentence. The first match wins, and `{name}` is the
/// first quoted word of the message.
#[rustfmt::skip]
const EXPLANATIONS: [(&str, &str, &str); 41] = [
    ("SyntaxError", "expected ':'", "A line that opens a block, such as if, for, while, def or class, must end with a colon."),
    ("SyntaxError", "was never closed", "A bracket is opened here and never closed."),
    ("SyntaxError", "unmatched", "This closing bracket has no opening one."),
    ("SyntaxError", "does not match opening", "This closing bracket is of another kind than the one that is open."),
    ("SyntaxError", "unterminated", "A string starts here and its closing quote is missing."),
    ("SyntaxError", "'=='", "A single = stores a value. To compare two values, write ==."),
    ("SyntaxError", "Missing parentheses in call", "In Python 3, print is a function, so what it prints goes in parentheses."),
    ("SyntaxError", "forgot a comma", "Two values stand side by side with nothing between them. A comma or an operator is probably missing."),
    ("SyntaxError", "outside function", "This can only be used inside a def. Check how far the line is indented."),
    ("SyntaxError", "loop", "This can only be used inside a for or while loop. Check how far the line is indented."),
    ("SyntaxError", "invalid character", "This character is not part of Python. It often comes from a word processor or a web page."),
    ("SyntaxError", "", "Python cannot make sense of this line. Look just before the marked place for something missing or mistyped."),
    ("TabError", "", "Some lines are indented with tabs and others with spaces, so Python cannot tell how they line up."),
    ("IndentationError", "expected an indented block", "After a line that ends with a colon, the next line must be indented further."),
    ("IndentationError", "unexpected indent", "This line is indented further than the one before, which does not open a block."),
    ("IndentationError", "", "This line does not line up with any of the blocks around it."),
    ("UnboundLocalError", "", "The function assigns to {name} somewhere, which makes it a local variable, and it has no value yet on this line."),
    ("NameError", "forget to import", "{name} is a module, and must be imported before it is used."),
    ("NameError", "", "Nothing is called {name} at this point. Check the spelling, and that it is given a value before this line runs."),
    ("TypeError", "can only concatenate", "+ joins two things of the same kind. Convert one first, with str() or int() for example."),
    ("TypeError", "NoneType", "A value here is None. That usually comes from a function with no return, or from a method such as sort() that changes its list and returns nothing."),
    ("TypeError", "unsupported operand", "This operator does not work on these two kinds of value. Text from input() must be converted with int() or float() first."),
    ("TypeError", "not supported between", "These two kinds of value cannot be compared. Text from input() must be converted with int() or float() first."),
    ("TypeError", "is not callable", "Parentheses after a value call it, and this value is not a function. A variable may have taken a function's name, or a * may be missing."),
    ("TypeError", "is not subscriptable", "Square brackets pick an item from a list, string or dict, and this value has no items."),
    ("TypeError", "is not iterable", "This value has no items to loop over. To count up to a number, loop over range(number)."),
    ("TypeError", "required positional argument", "The call gives fewer values than the function has parameters."),
    ("TypeError", "positional argument", "The call gives more values than the function has parameters. A method also gets the object itself, as self."),
    ("TypeError", "indices must be integers", "A position must be a whole number. Note that / always gives a float, and // a whole number."),
    ("TypeError", "does not support item assignment", "Strings and tuples cannot be changed in place. Build a new one instead."),
    ("TypeError", "unhashable type", "A list, dict or set can change, so it cannot be a dict's key or a set's member. A tuple can."),
    ("ValueError", "invalid literal for int", "int() was given text that is not a whole number."),
    ("ValueError", "values to unpack", "The number of names on the left is not the number of values on the right."),
    ("IndexError", "", "There is no item at this position. Positions run from 0 to one less than the length."),
    ("KeyError", "", "The dict has no such key. Test with `in` first, or use get() with a default."),
    ("AttributeError", "NoneType", "The value before the dot is None. That usually comes from a function with no return, or from a method such as sort() that returns nothing."),
    ("AttributeError", "", "The value before the dot has nothing of that name. Check the spelling, and that the value is the kind that you expect."),
    ("ZeroDivisionError", "", "The number on the right of /, // or % is zero here."),
    ("RecursionError", "", "A function kept calling itself. Check that it has a base case, and that every call comes closer to it."),
    ("EOFError", "", "The program asked for more input than there is. Add a line for each input() in the Input tab."),
    ("FileNotFoundError", "", "There is no such file here. Add it to the project: the page cannot see your computer's files."),
];

pub fn explain(error: &PythonError) -> Option<String> {
    let line = error.frames.last().map_or("", |frame| frame.line_text.trim());
    if error.message == "expected ':'" && line.starts_with("else ") && line.ends_with(':') {
        return Some("An else takes no condition. To test another one, write elif.".to_owned());
    }
    let (_, _, sentence) = EXPLANATIONS
        .iter()
        .find(|(class, words, _)| *class == error.class && error.message.contains(words))?;
    Some(sentence.replace("{name}", error.message.split('\'').nth(1).unwrap_or("this name")))
}
