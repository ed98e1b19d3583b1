//! What patterns do, with no reference runner at hand.

use glam::{Vec2, vec2};

use super::{FRAME, Scene, TARGET, document, widest_gap};

/// One bullet, fired to the right at 2 units a frame, with these actions.
fn bullet(actions: &str) -> String {
    format!(
        "<fire><direction type='absolute'>90</direction><speed>2</speed>
         <bullet><action>{actions}</action></bullet></fire>"
    )
}

fn repeat(times: &str, actions: &str) -> String {
    format!("<repeat><times>{times}</times><action>{actions}</action></repeat>")
}

#[track_caller]
fn assert_at(actual: Vec<Vec2>, expected: &[Vec2]) {
    let message = format!("{actual:?}");
    widest_gap(actual, expected, 0.02).expect(&message);
}

/// Bullets that turn, brake, fall, split and vanish, at random.
fn busy() -> String {
    let changes = "<changeDirection><direction type='sequence'>$rand*4-2</direction><term>50</term>
        </changeDirection><changeSpeed><speed>0.5</speed><term>33</term></changeSpeed>
        <accel><vertical>1</vertical><term>70</term></accel><wait>41</wait>
        <fire><direction>$rand*9</direction><bullet/></fire><wait>45</wait><vanish/>";
    document(&repeat("20", &(bullet(changes) + "<wait>3</wait>")), "")
}

#[test]
fn a_bullet_aims_at_the_target_or_else_down() {
    let text = document("<fire><bullet/></fire>", "");
    assert_at(Scene::new(&text).after(10), &[TARGET.normalize() * 10.0]);
    let mut scene = Scene::new(&text);
    scene.mounting.target = None;
    assert_at(scene.after(10), &[vec2(0.0, 10.0)]);
}

#[test]
fn changes_start_in_the_next_frame_and_are_even() {
    let after = |actions: &str| Scene::new(&document(&bullet(actions), "")).after(20);
    // 2, then 1.5, 1 and 0.5.
    let brake = "<changeSpeed><speed>0</speed><term>4</term></changeSpeed>";
    assert_at(after(brake), &[vec2(5.0, 0.0)]);
    // 0, then 1, 2 and 3, and 4 in the 16 frames left.
    let fall = "<accel><vertical>4</vertical><term>4</term></accel>";
    assert_at(after(fall), &[vec2(40.0, 70.0)]);
    let circle = "<changeDirection><direction type='sequence'>18</direction><term>99</term>
        </changeDirection>";
    assert_at(after(circle), &[Vec2::ZERO]);
    assert_at(after("<wait>19</wait><vanish/>"), &[]);
    assert_at(after("<wait>20</wait><vanish/>"), &[vec2(40.0, 0.0)]);
}

#[test]
fn counts_are_truncated_and_a_repeat_runs_at_least_once() {
    for (times, rank, expected) in [("0", 0.0, 1), ("2.9", 0.0, 2), ("2+$rank*10", 0.75, 9)] {
        let mut scene = Scene::new(&document(&repeat(times, &bullet("")), ""));
        scene.rank = rank;
        assert_eq!(scene.after(1).len(), expected, "{times}");
    }
}

#[test]
fn a_pattern_is_the_same_at_any_frame_rate() {
    let expected = Scene::new(&busy()).after(120);
    assert_eq!(expected.len(), 28);
    for rate in [1, 24, 50, 144, 1000] {
        let mut scene = Scene::new(&busy());
        (0..2 * rate).for_each(|_| scene.step(1.0 / f64::from(rate)));
        assert_at(scene.after(0), &expected);
    }
    let mut scene = Scene::new(&busy());
    scene.repeat.seed = 2;
    assert!(widest_gap(scene.after(120), &expected, 1.0).is_err());
}

#[test]
fn a_pattern_turns_mirrors_and_scales_as_a_whole() {
    let plain = Scene::new(&busy()).after(100);
    let axis = Vec2::from_angle(0.7) * 1.5;
    let place = |point: Vec2| vec2(300.0, 40.0) + axis.rotate(point * vec2(1.0, -1.0));
    let mut scene = Scene::new(&busy());
    let mounting = &mut scene.mounting;
    (mounting.x_axis, mounting.is_mirrored) = (axis, true);
    (mounting.position, mounting.target) = (place(Vec2::ZERO), Some(place(TARGET)));
    assert_at(
        scene.after(100),
        &plain.into_iter().map(place).collect::<Vec<_>>(),
    );
}

#[test]
fn runs_follow_each_other_after_the_interval() {
    let mut scene = Scene::new(&document(&(bullet("") + "<wait>10</wait>"), ""));
    scene.repeat.runs = 3;
    let expected = [400.0, 320.0, 240.0].map(|x| vec2(x, 0.0));
    assert_at(scene.after(200), &expected);
    assert!(!scene.player.is_playing());
}

#[test]
fn a_redirected_bullet_carries_on_from_its_new_velocity() {
    let brake = "<changeSpeed><speed>0</speed><term>20</term></changeSpeed><wait>30</wait>
        <fire><direction type='relative'>0</direction><bullet/></fire><vanish/>";
    let mut scene = Scene::new(&document(&bullet(brake), ""));
    let turned_at = scene.after(10)[0];
    let members = &mut scene.swarm.members;
    let index = members.index(members.ids().next().unwrap()).unwrap();
    members.set_velocity(index, -members.velocity(index));
    // 1, 0.9 and so on down to 0, and then its child's 10 frames at 1.
    assert_at(scene.after(30), &[turned_at - vec2(5.5 + 10.0, 0.0)]);
}

#[test]
fn an_action_may_end_by_calling_itself_for_ever() {
    let again = "<actionRef label='again'><param>$1+1</param></actionRef>";
    let action = format!(
        "<action label='again'>{}<wait>1</wait>{again}</action>",
        bullet("")
    );
    let mut scene = Scene::new(&document(again, &action));
    assert_eq!(scene.after(1000).len(), 1000);
    assert_eq!(scene.faults, [""; 0]);
}

#[test]
fn a_runaway_is_stopped_with_one_fault_that_has_its_line() {
    let (call, fire) = (
        "<actionRef label='a'/>",
        "<fire><bulletRef label='b'/></fire>",
    );
    let forever = |actions: &str| repeat("1e9", &repeat("1e9", actions));
    for (action, cause) in [
        (forever(""), "needs a <wait>"),
        (
            forever("<wait>0.9</wait><fire><bullet/></fire>"),
            "needs a <wait>",
        ),
        (call.into(), "needs a <wait>"),
        (format!("{call}{call}"), "256 deep"),
        ("<wait>1/($rank-0.5)</wait>".into(), "divides by zero"),
        (format!("{fire}<vanish/>"), "without end"),
        (format!("{fire}{fire}<vanish/>"), "without end"),
    ] {
        let rest =
            format!("\n<action label='a'>{action}</action><bullet label='b'>{call}</bullet>");
        for top in [call.into(), repeat("50", fire)] {
            let mut scene = Scene::new(&document(&top, &rest));
            scene.swarm.settings.max_members = 1_000_000;
            scene.step(FRAME);
            let settled = scene.after(1).len();
            assert_eq!(scene.after(3).len(), settled);
            let faults = &scene.faults;
            assert!(
                faults.len() == 1 && faults[0].contains(cause),
                "{action}: {faults:?}"
            );
            assert!(faults[0].contains("line 2"), "{faults:?}");
        }
    }
}

#[test]
fn many_bullets_may_burst_in_one_frame() {
    let burst = format!(
        "<wait>2</wait>{}<vanish/>",
        repeat("60", "<fire><bullet/></fire>")
    );
    let mut scene = Scene::new(&document(&repeat("8000", &bullet(&burst)), ""));
    assert_eq!(scene.after(3).len(), 480_000);
    assert_eq!(scene.faults, [""; 0]);
}

#[test]
fn a_swarm_is_idle_once_its_scripts_bullets_are_gone() {
    let mut scene = Scene::new(&document(&bullet("<wait>1e6</wait>"), ""));
    scene.swarm.settings.lifetime = 0.1;
    assert_eq!(scene.after(300).len(), 0);
    assert!(scene.swarm.is_idle());
}
