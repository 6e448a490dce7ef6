//! What the interpreters of one thread share.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::FastPath;
use super::calls::Constant;
use crate::base::sieve::Sieve;
use crate::ir::{GameId, Layout, Module};
use crate::position::{Identity, Instance, Provenance, Value};

const MOST_IDENTITIES: usize = 1 << 12;

pub(crate) struct World {
    pub module: Arc<Module>,
    instances: RefCell<Vec<Rc<Instance>>>,
    /// For each game, its instances by their arguments.
    by_arguments: RefCell<Vec<HashMap<ArgumentKeys, Rc<Instance>>>>,
    arguments: RefCell<Arguments>,
    pub(super) constants: RefCell<Vec<Constant>>,
    sieve: RefCell<Sieve>,
    /// For rules, and for queries.
    pub(super) fast_paths: Option<[RefCell<Box<dyn FastPath>>; 2]>,
}

#[derive(PartialEq, Eq, Hash)]
enum ArgumentKey {
    Number(i64),
    /// By its place among the distinct arguments that are not numbers.
    Other(usize),
}

type ArgumentKeys = SmallVec<[ArgumentKey; 2]>;

/// Tells arguments apart. One that has been met before costs nothing, whatever its size.
#[derive(Default)]
struct Arguments {
    by_contents: HashMap<Value, usize>,
    /// Holding a value keeps its identity from being used again.
    by_identity: HashMap<Identity, (Value, usize)>,
}

impl Arguments {
    fn key(&mut self, value: &Value) -> ArgumentKey {
        if let Value::Int(number) = value {
            return ArgumentKey::Number(*number);
        }
        if self.by_identity.len() >= MOST_IDENTITIES {
            self.by_identity.clear();
        }
        let unused = self.by_contents.len();
        let by_contents = || (value.clone(), *self.by_contents.entry(value.clone()).or_insert(unused));
        ArgumentKey::Other(self.by_identity.entry(value.identity()).or_insert_with(by_contents).1)
    }
}

impl World {
    /// Everything in it is interpreted.
    pub(crate) fn new(module: Arc<Module>) -> Rc<Self> {
        Self::with_fast_paths(module, None)
    }

    pub(crate) fn with_fast_paths(module: Arc<Module>, make: Option<&dyn Fn() -> Box<dyn FastPath>>) -> Rc<Self> {
        let star = Instance {
            id: 0,
            game: None,
            name: "star".into(),
            span: None,
            arguments: Vec::new(),
            layout: Layout::Heap,
            dimensions: 1,
            loopy: false,
            is_family: false,
            may_win: false,
            has_where: false,
        };
        Rc::new(Self {
            instances: RefCell::new(vec![Rc::new(star)]),
            by_arguments: RefCell::new(module.games.iter().map(|_| HashMap::new()).collect()),
            arguments: RefCell::default(),
            fast_paths: make.map(|make| [make().into(), make().into()]),
            constants: RefCell::new(vec![Constant::Unknown; module.constants.len()]),
            sieve: RefCell::default(),
            module,
        })
    }

    pub(crate) fn star(&self) -> Rc<Instance> {
        self.instance_by_id(0)
    }

    #[inline]
    pub(crate) fn instance_by_id(&self, id: usize) -> Rc<Instance> {
        self.instances.borrow()[id].clone()
    }

    pub(crate) fn sieve(&self) -> RefMut<'_, Sieve> {
        self.sieve.borrow_mut()
    }

    /// Its value, if that has been computed and rests on no assumption.
    pub(crate) fn known_constant(&self, constant: usize) -> Option<Value> {
        match &self.constants.borrow()[constant] {
            Constant::Known(known) if known.provenance != Provenance::Assumed => Some(known.value.clone()),
            _ => None,
        }
    }

    /// Whether this very list has lately been a game's argument.
    pub(super) fn has_met(&self, argument: &Value) -> bool {
        matches!(argument, Value::List(_)) && self.arguments.borrow().by_identity.contains_key(&argument.identity())
    }

    /// The one instance of a game with these arguments.
    pub(crate) fn instance(&self, id: GameId, arguments: &[Value]) -> Rc<Instance> {
        let known = &mut self.by_arguments.borrow_mut()[id];
        let keys: ArgumentKeys = arguments.iter().map(|value| self.arguments.borrow_mut().key(value)).collect();
        if let Some(instance) = known.get(&keys) {
            return instance.clone();
        }
        let (game, mut instances) = (&self.module.games[id], self.instances.borrow_mut());
        let instance = Rc::new(Instance {
            id: instances.len(),
            game: Some(id),
            name: game.name.clone(),
            span: Some(game.span),
            arguments: arguments.to_vec(),
            layout: Layout::of(&game.coordinates),
            dimensions: game.coordinates.len(),
            loopy: game.loopy,
            is_family: game.family.is_some(),
            may_win: !game.wins.is_empty(),
            has_where: game.exists.is_some(),
        });
        instances.push(instance.clone());
        known.insert(keys, instance.clone());
        instance
    }
}
