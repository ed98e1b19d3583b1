//! Checks a tree of elements against BulletML's grammar, and turns it into ops.

use std::collections::BTreeMap;

use super::op::{LARGEST_VALUE, Mode, Op, Value};
use super::xml::Element;
use super::{Error, Expression, Pattern};

const COMMANDS: [&str; 10] = [
    "fire",
    "fireRef",
    "wait",
    "repeat",
    "changeDirection",
    "changeSpeed",
    "accel",
    "vanish",
    "action",
    "actionRef",
];

pub(super) fn compile(root: &Element) -> Result<Pattern, Error> {
    if root.name != "bulletml" {
        return Err(root.error(format!("the root is <{:.40}>, not <bulletml>", root.name)));
    }
    let mut compiler = Compiler {
        is_horizontal: choice(root, &["none", "vertical", "horizontal"])? == Some(2),
        ..Compiler::default()
    };
    check_children(root, &["action", "bullet", "fire"])?;
    compiler.find_labels(root);
    for element in &root.children {
        compiler.routine(Routine::Element, element);
    }
    compiler.finish()
}

/// Ops that are entered from elsewhere, and end with [`Op::Return`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Routine {
    /// Does what an action, a fire or a bullet says.
    Element,
    /// What a bullet does once it is fired.
    BulletActions,
}

#[derive(Default)]
struct Compiler<'a> {
    pattern: Pattern,
    is_horizontal: bool,
    /// By the element's name and its label.
    labels: BTreeMap<(&'a str, &'a str), &'a Element>,
    /// Until the end, ops refer to routines by their places in this.
    routines: Vec<(Routine, &'a Element)>,
    numbers: BTreeMap<(Routine, *const Element), u32>,
}

impl<'a> Compiler<'a> {
    fn find_labels(&mut self, element: &'a Element) {
        if let Some(label) = &element.label {
            // Of two with one label, the later counts.
            self.labels.insert((&element.name, label), element);
            if element.name == "action" && label.starts_with("top") {
                let number = self.routine(Routine::Element, element);
                self.pattern.tops.push(number);
            }
        }
        for child in &element.children {
            self.find_labels(child);
        }
    }

    /// The number of a routine, which [`finish`](Self::finish) compiles.
    fn routine(&mut self, routine: Routine, element: &'a Element) -> u32 {
        *self.numbers.entry((routine, element)).or_insert_with(|| {
            self.routines.push((routine, element));
            self.routines.len() as u32 - 1
        })
    }

    fn finish(mut self) -> Result<Pattern, Error> {
        let mut starts = Vec::new();
        while let Some(&(routine, element)) = self.routines.get(starts.len()) {
            starts.push(self.pattern.ops.len() as u32);
            match routine {
                Routine::Element => self.element(element)?,
                Routine::BulletActions => self.bullet_actions(element)?,
            }
            self.push(element, Op::Return);
        }
        let references = self.pattern.ops.iter_mut().filter_map(|op| match op {
            Op::Call(number, _) | Op::Fire(Some(number)) => Some(number),
            _ => None,
        });
        for number in references.chain(&mut self.pattern.tops) {
            *number = starts[*number as usize];
        }
        Ok(self.pattern)
    }

    fn push(&mut self, element: &Element, op: Op) {
        self.pattern.ops.push(op);
        self.pattern.lines.push(element.line);
    }

    fn element(&mut self, element: &'a Element) -> Result<(), Error> {
        let term = || expression(required(element, &["term"])?);
        let op = match element.name.as_str() {
            "action" => {
                check_children(element, &COMMANDS)?;
                return (element.children.iter()).try_for_each(|child| self.element(child));
            }
            "fire" => {
                check_children(element, &["direction", "speed", "bullet", "bulletRef"])?;
                self.speed_and_direction(element)?;
                return self.element(required(element, &["bullet", "bulletRef"])?);
            }
            "bullet" => {
                check_children(element, &["direction", "speed", "action", "actionRef"])?;
                self.speed_and_direction(element)?;
                let has_actions = actions_of(element).next().is_some();
                Op::Fire(has_actions.then(|| self.routine(Routine::BulletActions, element)))
            }
            "repeat" => {
                check_children(element, &["times", "action", "actionRef"])?;
                let times = required(element, &["times"])?;
                self.push(times, Op::Repeat(expression(times)?));
                let first = self.pattern.ops.len() as u32;
                self.element(required(element, &["action", "actionRef"])?)?;
                Op::Loop(first)
            }
            "wait" => Op::Wait(expression(element)?),
            "vanish" => check_children(element, &[]).map(|()| Op::Vanish)?,
            "changeDirection" => {
                check_children(element, &["direction", "term"])?;
                let direction = self.direction(required(element, &["direction"])?)?;
                Op::ChangeDirection(term()?, direction)
            }
            "changeSpeed" => {
                check_children(element, &["speed", "term"])?;
                Op::ChangeSpeed(term()?, value(required(element, &["speed"])?)?)
            }
            "accel" => Op::Accel(term()?, Box::new(self.acceleration(element)?)),
            _ => self.call(element)?,
        };
        self.push(element, op);
        Ok(())
    }

    fn bullet_actions(&mut self, bullet: &'a Element) -> Result<(), Error> {
        for (index, action) in actions_of(bullet).enumerate() {
            if index > 0 {
                self.push(action, Op::NextAction);
            }
            self.element(action)?;
        }
        Ok(())
    }

    /// For an `actionRef`, a `fireRef` or a `bulletRef`.
    fn call(&mut self, reference: &'a Element) -> Result<Op, Error> {
        check_children(reference, &["param"])?;
        let name = reference.name.trim_end_matches("Ref");
        let Some(label) = &reference.label else {
            return Err(reference.error(format!("<{name}Ref> needs a label")));
        };
        let Some(&target) = self.labels.get(&(name, label.as_str())) else {
            return Err(reference.error(format!("no <{name}> has the label \"{label:.60}\"")));
        };
        let parameters: Result<_, _> = reference.children.iter().map(expression).collect();
        Ok(Op::Call(
            self.routine(Routine::Element, target),
            parameters?,
        ))
    }

    fn speed_and_direction(&mut self, parent: &Element) -> Result<(), Error> {
        if let Some(speed) = optional(parent, &["speed"])? {
            self.push(speed, Op::Speed(value(speed)?));
        }
        if let Some(direction) = optional(parent, &["direction"])? {
            self.push(direction, Op::Direction(self.direction(direction)?));
        }
        Ok(())
    }

    /// A horizontal pattern, which fires to the left, is turned to fire down like the rest.
    fn direction(&self, element: &Element) -> Result<Value, Error> {
        let mut value = value(element)?;
        if self.is_horizontal && value.mode == Mode::Absolute {
            value.amount = value.amount.plus(-90.0);
        }
        Ok(value)
    }

    fn acceleration(&self, element: &Element) -> Result<[Option<Value>; 2], Error> {
        check_children(element, &["horizontal", "vertical", "term"])?;
        let along = |name| optional(element, &[name])?.map(value).transpose();
        let (horizontal, vertical) = (along("horizontal")?, along("vertical")?);
        let negated = |Value { mode, amount }| Value {
            mode,
            amount: amount.negated(),
        };
        Ok(match self.is_horizontal {
            true => [vertical, horizontal.map(negated)],
            false => [horizontal, vertical],
        })
    }
}

/// In the order in which they run: those written in place, and then the references.
fn actions_of(bullet: &Element) -> impl Iterator<Item = &Element> {
    let named = |name| (bullet.children.iter()).filter(move |child| child.name == name);
    named("action").chain(named("actionRef"))
}

/// For an element that holds other elements, and no text.
fn check_children(parent: &Element, allowed: &[&str]) -> Result<(), Error> {
    let (name, text) = (&parent.name, parent.text.trim());
    let stranger = (parent.children.iter()).find(|child| !allowed.contains(&&*child.name));
    match stranger {
        Some(child) => Err(child.error(match allowed {
            [] => format!("<{name}> can't hold <{:.40}>", child.name),
            _ => format!(
                "<{name}> can't hold <{:.40}>, only <{}>",
                child.name,
                allowed.join(">, <")
            ),
        })),
        None if text.is_empty() => Ok(()),
        None => Err(parent.error(format!("<{name}> can't hold the text \"{text:.40}\""))),
    }
}

/// The child that has one of these names.
fn optional<'a>(parent: &'a Element, names: &[&str]) -> Result<Option<&'a Element>, Error> {
    let mut found = (parent.children.iter()).filter(|child| names.contains(&&*child.name));
    match (found.next(), found.next()) {
        (_, Some(second)) => Err(second.error(format!(
            "<{}> can have only one <{}>",
            parent.name,
            names.join("> or <")
        ))),
        (first, None) => Ok(first),
    }
}

fn required<'a>(parent: &'a Element, names: &[&str]) -> Result<&'a Element, Error> {
    optional(parent, names)?.ok_or_else(|| {
        parent.error(format!(
            "<{}> has no <{}>",
            parent.name,
            names.join("> or <")
        ))
    })
}

/// Which of these an element's `type` is, if it has one.
fn choice(element: &Element, kinds: &[&str]) -> Result<Option<usize>, Error> {
    let Some(kind) = &element.kind else {
        return Ok(None);
    };
    let place = kinds.iter().position(|known| known == kind);
    place.map(Some).ok_or_else(|| {
        let (name, kinds) = (&element.name, kinds.join(", "));
        element.error(format!(
            "<{name}> can't have the type \"{kind:.40}\", only {kinds}"
        ))
    })
}

fn value(element: &Element) -> Result<Value, Error> {
    const KINDS: [&str; 4] = ["aim", "absolute", "relative", "sequence"];
    const MODES: [Mode; 4] = [Mode::Aim, Mode::Absolute, Mode::Relative, Mode::Sequence];
    // Only a direction can aim. The first type that an element can have is its default.
    let first = usize::from(element.name != "direction");
    Ok(Value {
        mode: MODES[first + choice(element, &KINDS[first..])?.unwrap_or(0)],
        amount: expression(element)?,
    })
}

fn expression(element: &Element) -> Result<Expression, Error> {
    let fail = |cause: &str| element.error(format!("<{}> {cause}", element.name));
    if let Some(child) = element.children.first() {
        return Err(fail(&format!("holds a number, not <{:.40}>", child.name)));
    }
    let expression = Expression::parse(&element.text).map_err(|cause| fail(&cause))?;
    match expression.constant() {
        Some(number) if number.is_nan() || number.abs() > LARGEST_VALUE => {
            Err(fail("divides by zero, or is larger than 1e12"))
        }
        _ => Ok(expression),
    }
}
