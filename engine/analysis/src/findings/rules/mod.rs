//! Each rule is a file, with a program on which it fires and a near miss on which it must not.

use super::Rule;

macro_rules! rules {
    ($($kind:ident,)*) => {
        pub(super) const RULES: &[(&str, Rule)] = &[$((stringify!($kind), $kind::RULE)),*];
        /// Each kind, with its example and its near miss.
        pub const EXAMPLES: &[[&str; 3]] = &[$([stringify!($kind), $kind::EXAMPLE, $kind::NEAR_MISS]),*];
    };
}

mod alias_for_copy;
mod always_unequal;
mod answer_off_by_one;
mod backwards_comparison;
mod changed_argument;
mod changed_while_looping;
mod code_after_return;
mod compare_for_assign;
mod discarded_result;
mod dropped_recursion;
mod early_return;
mod empty_case;
mod empty_loop;
mod endless_recursion;
mod equal_case;
mod exact_floats;
mod first_of_equals;
mod floor_division;
mod hidden_global;
mod index_past_end;
mod indexed_number;
mod is_for_equals;
mod item_as_position;
mod item_for_list;
mod last_group;
mod late_check;
mod late_closure;
mod leftover_loop_variable;
mod loop_hides_parameter;
mod loop_over_number;
mod loop_ran_out;
mod loop_variable_assigned;
mod lost_swap;
mod mismatched_kinds;
mod missing_break;
mod missing_eq;
mod missing_f;
mod missing_item;
mod missing_key;
mod missing_parentheses;
mod missing_self;
mod mutable_default;
mod never_filled;
mod never_true;
mod no_return;
mod or_constant;
mod order_lost;
mod other_kind_compared;
mod output_form;
mod overwritten_total;
mod path_without_return;
mod print_for_return;
mod repeating_state;
mod reset_in_loop;
mod reversed_result;
mod runaway_loop;
mod runs_over;
mod same_object_added;
mod shadowed_builtin;
mod shared_class_attribute;
mod shared_rows;
mod skip_after_removal;
mod spent_iterator;
mod stale_length;
mod starts_late;
mod stops_short;
mod stored_none;
mod text_for_number;
mod text_joined_with_number;
mod total_not_reset;
mod trailing_newline;
mod true_division;
mod unbeaten_start;
mod uncalled_method;
mod unchangeable;
mod unknown_method;
mod unknown_name;
mod unreachable_branch;
mod unreachable_else;
mod unset_variable;
mod unused_return;
mod wrong_brackets;
mod wrong_special_case;
mod wrong_start;
mod wrong_type;
mod zero_product;

rules! {
    alias_for_copy,
    always_unequal,
    answer_off_by_one,
    backwards_comparison,
    changed_argument,
    changed_while_looping,
    code_after_return,
    compare_for_assign,
    discarded_result,
    dropped_recursion,
    early_return,
    empty_case,
    empty_loop,
    endless_recursion,
    equal_case,
    exact_floats,
    first_of_equals,
    floor_division,
    hidden_global,
    index_past_end,
    indexed_number,
    is_for_equals,
    item_as_position,
    item_for_list,
    last_group,
    late_check,
    late_closure,
    leftover_loop_variable,
    loop_hides_parameter,
    loop_over_number,
    loop_ran_out,
    loop_variable_assigned,
    lost_swap,
    mismatched_kinds,
    missing_break,
    missing_eq,
    missing_f,
    missing_item,
    missing_key,
    missing_parentheses,
    missing_self,
    mutable_default,
    never_filled,
    never_true,
    no_return,
    or_constant,
    order_lost,
    other_kind_compared,
    output_form,
    overwritten_total,
    path_without_return,
    print_for_return,
    repeating_state,
    reset_in_loop,
    reversed_result,
    runaway_loop,
    runs_over,
    same_object_added,
    shadowed_builtin,
    shared_class_attribute,
    shared_rows,
    skip_after_removal,
    spent_iterator,
    stale_length,
    starts_late,
    stops_short,
    stored_none,
    text_for_number,
    text_joined_with_number,
    total_not_reset,
    trailing_newline,
    true_division,
    unbeaten_start,
    uncalled_method,
    unchangeable,
    unknown_method,
    unknown_name,
    unreachable_branch,
    unreachable_else,
    unset_variable,
    unused_return,
    wrong_brackets,
    wrong_special_case,
    wrong_start,
    wrong_type,
    zero_product,
}
