//! Saves of one entity and its descendants.

use engine_core::*;

use super::quest::{self, Hero, Item, quest};
use super::*;

fn hero_save() -> Save {
    let simulation = quest::played(4);
    Save::of_subtree(&simulation, quest::hero(simulation.world())).unwrap()
}

#[test]
fn a_subtree_joins_another_world_with_its_references_remapped() {
    for file in forms(&hero_save()) {
        let mut other = start(quest());
        let old_home = other.world().by_save_id("home").unwrap();
        other.world_mut().despawn(old_home);
        other.world_mut().spawn((Item::Key,));
        let home = other.world_mut().spawn((SaveId::new("home"),));
        let before = other.world().len();

        let loaded = Save::from_bytes(&file).unwrap().load_into(&mut other, &Load::strict());
        let (root, world) = (loaded.unwrap().root().unwrap(), other.world());
        let hero = world.get::<Hero>(root).unwrap();
        assert_eq!((world.len(), world.descendants(root).count()), (before + 4, 3));
        assert_eq!((hero.home, world.parent(hero.sword)), (home, Some(root)));
        assert_eq!(world.get(hero.sword), Some(&Item::Sword { owner: Some(root) }));
    }
}

#[test]
fn a_system_can_store_a_subtree_and_bring_it_back_disabled() {
    #[derive(Clone)]
    struct Stored(Vec<u8>);

    fn store_and_restore(world: &mut World, ctx: &mut Ctx) {
        if let Some(Stored(file)) = world.remove_resource() {
            let save = Save::from_bytes(&file).unwrap();
            save.graft(world, ctx, &Load::strict().disabled()).unwrap();
        } else {
            let hero = quest::hero(world);
            let file = Save::extract(world, ctx, hero).unwrap().to_bytes().unwrap();
            world.insert_resource(Stored(file));
            world.despawn(hero);
        }
    }

    let mut simulation = start(quest().version(3).system(Phase::Late, store_and_restore));
    simulation.run(1);
    let stored = Save::from_bytes(&simulation.world().resource::<Stored>().0).unwrap();
    assert_eq!((stored.game(), stored.version(), stored.record().entities.len()), ("Quest", 3, 4));
    assert_eq!(simulation.world().len(), 1);

    simulation.run(1);
    let heroes = || simulation.world().read::<&Hero>();
    assert_eq!(heroes().count(), 0);
    assert_eq!(heroes().including_disabled().first().unwrap().health, 7);
}

#[test]
fn a_system_cannot_graft_a_whole_world_or_another_games_subtree() {
    let whole = Save::of(&start(Game::new("Other"))).unwrap();
    for (save, kind) in [(whole, ErrorKind::Mismatch), (hero_save(), ErrorKind::OtherGame)] {
        let graft = move |world: &mut World, ctx: &mut Ctx| {
            let error = save.graft(world, ctx, &Load::lenient()).unwrap_err();
            world.insert_resource(error.kind());
        };
        let simulation = start(Game::new("Other").on_start(graft));
        assert_eq!((simulation.world().resource(), simulation.world().len()), (&kind, 0));
    }
}

#[test]
fn a_reference_that_leaves_the_subtree_is_reported() {
    let simulation = quest::played(0);
    let hero = simulation.world().get::<Hero>(quest::hero(simulation.world())).unwrap();
    let sword = Save::of_subtree(&simulation, hero.sword).unwrap();
    assert!(matches!(sword.left_out(), [owner] if owner.contains("quest.item")));
    assert_eq!(hero_save().left_out(), [""; 0]);
}
