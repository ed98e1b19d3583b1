//! The arithmetic that a pattern's numbers are written in.

use crate::math::random;

/// Numbers and variables in one expression.
pub const MOST_TERMS: usize = 256;
/// How deep its brackets may nest.
pub const MOST_BRACKETS: usize = 32;

/// What an expression's variables stand for.
#[derive(Debug)]
pub struct Variables<'a> {
    /// `$rank`.
    pub rank: f64,
    /// `$1`, `$2` and so on. One that is missing is 1.
    pub parameters: &'a [f64],
    /// Each `$rand` is made from this, and replaces it.
    pub random: &'a mut u32,
}

/// Numbers and variables, joined by `+ - * / %` and brackets.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression(Node);

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Number(f64),
    Rank,
    Random,
    /// From 0.
    Parameter(usize),
    Operation(Operator, Box<[Node; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    #[inline]
    fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left % right,
        }
    }

    fn join(self, left: Node, right: Node) -> Node {
        match (left, right) {
            (Node::Number(left), Node::Number(right)) => Node::Number(self.apply(left, right)),
            (left, right) => Node::Operation(self, Box::new([left, right])),
        }
    }
}

impl Expression {
    /// The error says what is wrong, to follow the element's name.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser {
            rest: text,
            terms: 0,
            brackets: 0,
        };
        let node = parser.sum()?;
        match parser.peek() {
            None => Ok(Self(node)),
            Some(_) => Err(parser.expected("one of + - * / %")),
        }
    }

    /// Its value, with each `$rand` drawn from left to right. It may not be finite.
    #[inline]
    pub fn evaluate(&self, variables: &mut Variables) -> f64 {
        self.0.evaluate(variables)
    }

    /// Its value, if it has no variables.
    pub(super) fn constant(&self) -> Option<f64> {
        match self.0 {
            Node::Number(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn plus(self, number: f64) -> Self {
        Self(Operator::Add.join(self.0, Node::Number(number)))
    }

    pub(super) fn negated(self) -> Self {
        Self(self.0.negated())
    }
}

impl Node {
    fn negated(self) -> Self {
        Operator::Multiply.join(self, Self::Number(-1.0))
    }

    #[inline(always)]
    fn evaluate(&self, variables: &mut Variables) -> f64 {
        match self {
            Self::Number(number) => *number,
            _ => self.evaluate_variables(variables),
        }
    }

    fn evaluate_variables(&self, variables: &mut Variables) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Rank => variables.rank,
            Self::Random => f64::from(draw(variables.random)) / (f64::from(u32::MAX) + 1.0),
            Self::Parameter(index) => variables.parameters.get(*index).copied().unwrap_or(1.0),
            Self::Operation(operator, operands) => {
                let left = operands[0].evaluate(variables);
                operator.apply(left, operands[1].evaluate(variables))
            }
        }
    }
}

/// The next number of a stream. The state only counts, so that no stream falls into a short cycle.
#[inline]
pub(super) fn draw(state: &mut u32) -> u32 {
    *state = state.wrapping_add(0x9e37_79b9);
    random::combine(*state, 0)
}

struct Parser<'a> {
    rest: &'a str,
    terms: usize,
    brackets: usize,
}

impl<'a> Parser<'a> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn take_while(&mut self, belongs: fn(char) -> bool) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_start_matches(belongs).len())
    }

    fn expected(&mut self, what: &str) -> String {
        match self.peek() {
            Some(found) => format!("has \"{found}\" where {what} should be"),
            None => format!("ends where {what} should be"),
        }
    }

    fn sum(&mut self) -> Result<Node, String> {
        let operators = [('+', Operator::Add), ('-', Operator::Subtract)];
        self.chain(&operators, Self::product)
    }

    fn product(&mut self) -> Result<Node, String> {
        let operators = [
            ('*', Operator::Multiply),
            ('/', Operator::Divide),
            ('%', Operator::Remainder),
        ];
        self.chain(&operators, Self::signed)
    }

    /// Operands with operators of one precedence between them, from left to right.
    fn chain(
        &mut self,
        operators: &[(char, Operator)],
        operand: fn(&mut Self) -> Result<Node, String>,
    ) -> Result<Node, String> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.iter().find(|(c, _)| self.peek() == Some(*c)) {
            self.take(1);
            left = operator.join(left, operand(self)?);
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Node, String> {
        let mut is_negative = false;
        while let Some('-' | '+') = self.peek() {
            is_negative ^= self.take(1) == "-";
        }
        let node = match self.peek() {
            Some('(') => self.bracketed()?,
            _ => self.term()?,
        };
        Ok(if is_negative { node.negated() } else { node })
    }

    fn bracketed(&mut self) -> Result<Node, String> {
        self.brackets += 1;
        if self.brackets > MOST_BRACKETS {
            return Err(format!("nests brackets more than {MOST_BRACKETS} deep"));
        }
        self.take(1);
        let inner = self.sum()?;
        if self.peek() != Some(')') {
            return Err(self.expected("\")\""));
        }
        self.take(1);
        self.brackets -= 1;
        Ok(inner)
    }

    fn term(&mut self) -> Result<Node, String> {
        self.terms += 1;
        match self.peek() {
            _ if self.terms > MOST_TERMS => Err(format!("has more than {MOST_TERMS} terms")),
            Some('$') => self.variable(),
            Some('0'..='9' | '.') => self.number(),
            _ => Err(self.expected("a number")),
        }
    }

    fn variable(&mut self) -> Result<Node, String> {
        self.take(1);
        match self.take_while(char::is_alphanumeric) {
            "rank" => Ok(Node::Rank),
            "rand" => Ok(Node::Random),
            name => match name.parse::<u16>() {
                Ok(number @ 1..) => Ok(Node::Parameter(usize::from(number) - 1)),
                _ => Err(format!(
                    "has ${name:.20}, but the variables are $rank, $rand, $1, $2 and so on"
                )),
            },
        }
    }

    fn number(&mut self) -> Result<Node, String> {
        let start = self.rest;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            self.rest = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            self.take_while(|c| c.is_ascii_digit());
        }
        let text = &start[..start.len() - self.rest.len()];
        let fail = |_| format!("has \"{text:.20}\", which is not a number");
        text.parse().map(Node::Number).map_err(fail)
    }
}
