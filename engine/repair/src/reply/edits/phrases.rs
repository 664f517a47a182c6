//! Words with which models say what they mean by a piece of code, in the languages that they are most often asked to write.

/// In lower case. An ordinary comment may have these too.
const UNCHANGED: &str = "unchanged|no change|the same|same as|as before|as is|as-is|rest of|remaining|existing|omitted|untouched|\
    other methods|other functions|sin cambio|igual|resto d|demás|no cambia|sem altera|inalterad|permanece|restante|\
    unverändert|wie bisher|wie zuvor|wie gehabt|wie vorher|bleibt|bleiben|restlich|existan|existent|pas de modif|sans modif|mantém|inchang|le reste|reste du|identique|invariat|\
    ongewijzigd|bez zmian|без изменени|остальн|как раньше|как было|как прежде|не меня|без змін|\
    不变|不變|其余|其餘|其他|省略|同上|原样|変更なし|そのまま|既存|以下同|동일|생략";

const ADD: &str = "above|below|insert|add th|añad|agreg|encima|debajo|adicion|acrescent|ajout|au-dessus|en dessous|einfüg|füge|ergänz|\
    aggiung|inseris|voeg|dodaj|wstaw|ekle|добав|встав|添加|加上|插入|追加|挿入|추가|삽입";

pub fn says_unchanged(text: &str) -> bool {
    has_any(text, UNCHANGED)
}

/// This only ever leads to asking the model again.
pub fn says_to_add(text: &str) -> bool {
    has_any(text, ADD)
}

fn has_any(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    phrases.split('|').any(|phrase| text.contains(phrase))
}
