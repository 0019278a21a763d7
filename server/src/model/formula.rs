//! A formula says where an unknown value comes from. Two such values can then be compared, and a resource's inputs show
//! which other resources it waits for.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// A formula keeps at most this many members, and this many inputs.
const MOST_PARTS: usize = 16;

/// These members only change a value's type.
const CONVERSIONS: [&str; 3] = ["elem", "get", "orelsethrow"];

/// An id stands for one value of a program, such as the result of a call, or a parameter. Every file agrees on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId(u64);

impl ValueId {
    pub fn of(parts: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(parts))
    }
}

/// A read is a value, or a chain of its members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    pub of: ValueId,
    /// The names are in lower case and have no underscores, so they are the same in every language.
    pub members: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Formula {
    /// Two values with the same read are equal.
    pub read: Option<Read>,
    /// The value is certainly computed from these other reads.
    inputs: Vec<Read>,
}

/// An identity tells one resource of a program from the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// A reference to the resource has this id.
    pub id: ValueId,
    /// These branches and loops of its function stand around the declaration, outermost first.
    pub branches: Vec<ValueId>,
    /// An instance is what one call makes of a declaration in a function. It stands in for these ids.
    pub replaces: Vec<ValueId>,
}

impl Formula {
    pub fn of(id: ValueId) -> Self {
        Self { read: Some(Read { of: id, members: Vec::new() }), inputs: Vec::new() }
    }

    /// Returns the formula of a member. A private member is no output of a resource, so nothing is known of it.
    pub fn member(&self, name: &str) -> Self {
        let plain = name.replace('_', "").to_lowercase();
        let mut member = self.clone();
        match &mut member.read {
            _ if name.starts_with('_') => return Self::default(),
            Some(read) if read.members.len() == MOST_PARTS => return Self::default().using(self),
            Some(read) if !CONVERSIONS.contains(&plain.as_str()) => read.members.push(plain),
            _ => {}
        }
        member
    }

    /// Returns this formula for a value that is also computed from `input`.
    pub fn using(mut self, input: &Self) -> Self {
        for read in input.reads() {
            if self.inputs.len() < MOST_PARTS && !self.inputs.contains(read) {
                self.inputs.push(read.clone());
            }
        }
        self
    }

    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        self.read.iter().chain(&self.inputs)
    }

    /// Returns the value's id, unless the value is a member of another.
    pub fn whole(&self) -> Option<ValueId> {
        self.read.as_ref().filter(|read| read.members.is_empty()).map(|read| read.of)
    }
}

impl Identity {
    pub fn is_instance(&self) -> bool {
        !self.replaces.is_empty()
    }

    /// Tells whether one of the two resources exists whenever the other does, as far as their branches show.
    pub fn is_declared_with(&self, other: &Self) -> bool {
        self.branches.starts_with(&other.branches) || other.branches.starts_with(&self.branches)
    }
}
