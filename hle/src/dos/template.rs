//! Matching a command line to a template, as `ReadArgs` and the shell's own commands do.

use super::errors::DosError;
use crate::names::same_name;

const BLANKS: [char; 2] = [' ', '\t'];
const MAX_OPTIONS: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub enum Item {
    Nothing,
    Equal,
    Bare(String),
    Quoted(String),
}

/// Takes one item from the front of the text, as `ReadItem` does. It leaves the end of the line, or a comment, in
/// place.
pub fn item(rest: &mut &str) -> Result<Item, DosError> {
    *rest = rest.trim_start_matches(BLANKS);
    let mut characters = rest.chars();
    let item = match characters.next() {
        None | Some('\n' | ';') => return Ok(Item::Nothing),
        Some('=') => Item::Equal,
        Some('"') => {
            let mut word = String::new();
            loop {
                word.push(match characters.next().filter(|&it| it != '\n').ok_or(DosError::UnmatchedQuotes)? {
                    '"' => break,
                    '*' => match characters.next().ok_or(DosError::UnmatchedQuotes)? {
                        'n' | 'N' => '\n',
                        'e' | 'E' => '\x1b',
                        other => other,
                    },
                    plain => plain,
                });
            }
            Item::Quoted(word)
        }
        Some(_) => {
            let (word, after) = rest.split_at(rest.find([' ', '\t', '\n', ';', '=']).unwrap_or(rest.len()));
            characters = after.strip_prefix([' ', '\t', '=']).unwrap_or(after).chars();
            Item::Bare(word.into())
        }
    };
    *rest = characters.as_str();
    Ok(item)
}

/// The index of the option that has this name.
pub fn find(template: &str, keyword: &str) -> Option<usize> {
    template.split(',').position(|option| {
        option.split('/').next().unwrap_or_default().split('=').any(|name| !name.is_empty() && same_name(name, keyword))
    })
}

/// The value of a decimal number at the start of the text, and how many characters it and the blanks before it take.
pub fn leading_number(text: &str) -> Option<(i32, usize)> {
    let signed = text.trim_start_matches(BLANKS);
    let digits = signed.strip_prefix(['-', '+']).unwrap_or(signed);
    let count = digits.bytes().take_while(u8::is_ascii_digit).count();
    let value =
        digits.bytes().take(count).fold(0_i32, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()));
    (count > 0).then(|| {
        (if signed.starts_with('-') { value.wrapping_neg() } else { value }, text.len() - digits.len() + count)
    })
}

pub fn number(word: &str) -> Option<i32> {
    leading_number(word).filter(|&(_, length)| length == word.len()).map(|(value, _)| value)
}

/// One option of a template, and the words that it was given. A switch gets its own name.
#[derive(Debug)]
pub struct TemplateOption {
    modifiers: String,
    pub words: Vec<String>,
}

impl TemplateOption {
    pub fn is(&self, modifier: char) -> bool {
        self.modifiers.contains(modifier)
    }

    fn is_switch(&self) -> bool {
        self.is('S') || self.is('T')
    }

    fn is_open(&self) -> bool {
        self.words.is_empty() || self.is('M')
    }
}

#[derive(Debug)]
pub struct Arguments {
    template: String,
    pub options: Vec<TemplateOption>,
}

impl Arguments {
    pub fn parse(template: &str, mut rest: &str) -> Result<Self, DosError> {
        let option = |text: &str| TemplateOption {
            modifiers: text.split_once('/').unwrap_or_default().1.to_uppercase(),
            words: Vec::new(),
        };
        let mut options: Vec<_> = template.split(',').map(option).collect();
        if options.len() > MAX_OPTIONS || options.iter().filter(|option| option.is('M')).count() > 1 {
            return Err(DosError::BadTemplate);
        }
        loop {
            let mut start = rest;
            let (mut word, keyword) = match item(&mut rest)? {
                Item::Nothing => break,
                Item::Equal => ("=".into(), None),
                Item::Quoted(word) => (word, None),
                Item::Bare(word) => {
                    let keyword =
                        find(template, &word).filter(|&index| options[index].is_open() || options[index].is_switch());
                    (word, keyword)
                }
            };
            let next_open =
                || options.iter().position(|option| option.is_open() && !option.is('K') && !option.is_switch());
            let index = keyword.or_else(next_open).ok_or(DosError::TooManyArgs)?;
            let option = &mut options[index];
            if keyword.is_some() && !option.is_switch() {
                rest = rest.trim_start_matches([' ', '\t', '=']);
                start = rest;
                word = match item(&mut rest)? {
                    Item::Bare(word) | Item::Quoted(word) => word,
                    _ => return Err(DosError::KeyNeedsArg),
                };
            }
            if option.is('F') {
                let whole = start.split('\n').next().unwrap_or_default().trim_matches(BLANKS);
                let is_one_quotation = whole.starts_with('"') && item(&mut rest) == Ok(Item::Nothing);
                option.words.push(if is_one_quotation { word } else { whole.into() });
                break;
            }
            option.words.push(word);
        }
        complete(&mut options)?;
        Ok(Self { template: template.into(), options })
    }

    pub fn all(&self, name: &str) -> &[String] {
        find(&self.template, name).map_or(&[], |index| &self.options[index].words)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.all(name).first().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.text(name).is_some()
    }

    pub fn number(&self, name: &str) -> Option<i32> {
        number(self.text(name)?)
    }
}

/// A required option (`/A`) that follows a multiple one (`/M`) and has no word takes one from the end of that.
fn complete(options: &mut [TemplateOption]) -> Result<(), DosError> {
    if let Some(multiple) = options.iter().position(|option| option.is('M')) {
        for index in (multiple + 1..options.len()).rev() {
            let option = &options[index];
            if option.is('A') && !option.is('K') && option.words.is_empty() {
                options[index].words = options[multiple].words.pop().into_iter().collect();
            }
        }
    }
    if options.iter().any(|option| option.is('A') && option.words.is_empty()) {
        return Err(DosError::RequiredArgMissing);
    }
    let mut numbers =
        options.iter().filter(|option| option.is('N') && !option.is_switch()).flat_map(|option| &option.words);
    if numbers.all(|word| number(word).is_some()) { Ok(()) } else { Err(DosError::BadNumber) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(template: &str, line: &str) -> Result<String, DosError> {
        let options = Arguments::parse(template, line)?.options;
        Ok(options.iter().map(|option| option.words.join("+")).collect::<Vec<_>>().join(","))
    }

    #[test]
    fn options_are_filled_as_the_autodoc_says() {
        assert_eq!(parse("Dir/M,All/S", "foo bar all qwe\n").unwrap(), "foo+bar+qwe,all");
        assert_eq!(parse("From/A/M,To/A", "a b c").unwrap(), "a+b,c");
        assert_eq!(parse("From/A/M,To/A", "to=\"x y\" a \"to\" ; b").unwrap(), "a+to,x y");
        assert_eq!(
            parse("Q=Quick/S,Name/K,Rest/F", "q name = n one quick \"two\" \n").unwrap(),
            "q,n,one quick \"two\""
        );
        assert_eq!(parse("A", "\"*\"*n**\"").unwrap(), "\"\n*");
    }

    #[test]
    fn each_mistake_has_its_error() {
        assert_eq!(parse("From/A/M,To/A", "a"), Err(DosError::RequiredArgMissing));
        assert_eq!(parse("A,B/K", "x b"), Err(DosError::KeyNeedsArg));
        assert_eq!(parse("A,B/K", "x y"), Err(DosError::TooManyArgs));
        assert_eq!(parse("A/N", "12x"), Err(DosError::BadNumber));
        assert_eq!(parse("A", "\"x\n"), Err(DosError::UnmatchedQuotes));
    }
}
