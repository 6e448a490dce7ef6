//! What the interpreters of one thread share.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

use super::calls::Constant;
use crate::base::sieve::Sieve;
use crate::ir::{GameId, Layout, Module};
use crate::position::{Instance, Value};

pub(crate) struct World {
    pub module: Arc<Module>,
    instances: RefCell<Vec<Rc<Instance>>>,
    /// For each game, its instances by their arguments.
    by_arguments: RefCell<Vec<HashMap<Vec<Value>, Rc<Instance>>>>,
    pub(super) constants: RefCell<Vec<Constant>>,
    pub(super) sieve: RefCell<Sieve>,
}

impl World {
    pub(crate) fn new(module: Arc<Module>) -> Rc<Self> {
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
            by_arguments: RefCell::new(vec![HashMap::new(); module.games.len()]),
            constants: RefCell::new(vec![Constant::Unknown; module.constants.len()]),
            sieve: RefCell::default(),
            module,
        })
    }

    pub(crate) fn star(&self) -> Rc<Instance> {
        self.instances.borrow()[0].clone()
    }

    /// The one instance of a game with these arguments.
    pub(crate) fn instance(&self, id: GameId, arguments: &[Value]) -> Rc<Instance> {
        let known = &mut self.by_arguments.borrow_mut()[id];
        if let Some(instance) = known.get(arguments) {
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
        known.insert(arguments.to_vec(), instance.clone());
        instance
    }
}
