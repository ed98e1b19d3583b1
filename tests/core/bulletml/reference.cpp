// Plays a BulletML file with libbulletml, for the tests to compare with and the benchmarks to time.
//
//   reference trace FILE RANK SEED FRAMES EVERY TARGET_X TARGET_Y
//     After every EVERY frames, writes the number of bullets and then each one's x and y, as floats.
//   reference time FILE WARM_UP FRAMES TARGET_X TARGET_Y
//     Prints the CPU seconds that the frames after the warm-up took, and the number of bullets.
//
// The library leaves the bullets to its host. Here a bullet runs its first frame as it is fired,
// and all move once all have run.

#include <bulletml/bulletmlparser.h>
// It needs the header above.
#include <bulletml/bulletmlparser-tinyxml.h>
#include <bulletml/bulletmlrunner.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <string>
#include <vector>

namespace {

constexpr double DEGREE = M_PI / 180;

// The addon's random numbers: core/math/random.rs, and `draw` in core/bulletml/expression.rs.
uint32_t combine(uint32_t key, uint32_t value) {
    uint64_t wide = (uint64_t(key) << 32 | value) ^ 0x9e3779b97f4a7c15;
    auto product = (unsigned __int128)wide * ((wide << 29 | wide >> 35) ^ 0xd1b54a32d192ed03);
    uint64_t folded = uint64_t(product >> 64) ^ uint64_t(product);
    return uint32_t(folded >> 32) ^ uint32_t(folded);
}

uint32_t draw(uint32_t& state) { return combine(state += 0x9e3779b9, 0); }

double within_a_turn(double degrees) {
    while (degrees > 360) degrees -= 360;
    while (degrees < 0) degrees += 360;
    return degrees;
}

struct Bullet;

struct World {
    double rank = 0.5, target_x = 0, target_y = 0;
    int frame = 0;
    // The first is the gun.
    std::vector<std::unique_ptr<Bullet>> bullets;
} world;

struct Bullet {
    double x = 0, y = 0, direction = 180, speed = 0, drift_x = 0, drift_y = 0;
    // Worked out only when the direction has changed, as a game would.
    double sine = 0, cosine = 0;
    bool has_turned = true, is_gun = false, has_vanished = false;
    uint32_t random = 0;
    std::unique_ptr<BulletMLRunner> runner;
};

struct Runner final : BulletMLRunner {
    Bullet& self;

    template <class From>
    Runner(From* from, Bullet& bullet) : BulletMLRunner(from), self(bullet) {}

    Bullet& fire(double direction, double speed) {
        Bullet& bullet = *world.bullets.emplace_back(new Bullet);
        bullet.x = self.x, bullet.y = self.y, bullet.direction = direction, bullet.speed = speed;
        return bullet;
    }

    void createSimpleBullet(double direction, double speed) override { fire(direction, speed); }
    void createBullet(BulletMLState* state, double direction, double speed) override {
        Bullet& bullet = fire(direction, speed);
        bullet.random = draw(self.random);
        bullet.runner.reset(new Runner(state, bullet));
    }
    double getAimDirection() override {
        return within_a_turn(std::atan2(world.target_x - self.x, self.y - world.target_y) / DEGREE);
    }
    double getBulletDirection() override { return self.direction; }
    double getBulletSpeed() override { return self.speed; }
    double getBulletSpeedX() override { return self.drift_x; }
    double getBulletSpeedY() override { return self.drift_y; }
    double getDefaultSpeed() override { return 1; }
    double getRank() override { return world.rank; }
    double getRand() override { return draw(self.random) / 4294967296.0; }
    int getTurn() override { return world.frame; }
    void doVanish() override { self.has_vanished = true; }
    void doChangeDirection(double direction) override {
        self.direction = within_a_turn(direction), self.has_turned = true;
    }
    void doChangeSpeed(double speed) override { self.speed = speed; }
    void doAccelX(double speed) override { self.drift_x = speed; }
    void doAccelY(double speed) override { self.drift_y = speed; }
};

void start(BulletMLParser& pattern, uint32_t seed) {
    pattern.build();
    Bullet& gun = *world.bullets.emplace_back(new Bullet);
    gun.is_gun = true, gun.random = combine(seed, 0);
    gun.runner.reset(new Runner(&pattern, gun));
}

void step() {
    auto& bullets = world.bullets;
    bool any_vanished = false;
    for (size_t index = 0; index < bullets.size(); index++) {
        Bullet& bullet = *bullets[index];
        if (bullet.runner) {
            bullet.runner->run();
            // For a gun, `isEnd` holds as soon as one of its actions has ended.
            if (!bullet.is_gun && bullet.runner->isEnd()) bullet.runner.reset();
        }
        if (bullet.has_turned) {
            sincos(bullet.direction * DEGREE, &bullet.sine, &bullet.cosine);
            bullet.has_turned = false;
        }
        bullet.x += bullet.sine * bullet.speed + bullet.drift_x;
        bullet.y += bullet.drift_y - bullet.cosine * bullet.speed;
        any_vanished |= bullet.has_vanished;
    }
    if (any_vanished) std::erase_if(bullets, [](auto& bullet) { return bullet->has_vanished; });
    world.frame++;
}

std::vector<float> positions() {
    std::vector<float> numbers;
    for (auto& bullet : world.bullets) {
        if (!bullet->is_gun) numbers.insert(numbers.end(), {float(bullet->x), float(bullet->y)});
    }
    return numbers;
}

}  // namespace

int main(int count, char** arguments) {
    std::string mode = count > 1 ? arguments[1] : "";
    if (!(mode == "trace" && count == 9) && !(mode == "time" && count == 7)) return 2;
    auto number = [&](int index) { return std::atof(arguments[index]); };
    BulletMLParserTinyXML pattern(arguments[2]);
    world.target_x = number(count - 2), world.target_y = number(count - 1);
    if (mode == "trace") {
        world.rank = number(3);
        start(pattern, uint32_t(number(4)));
        for (int frames = number(5), every = number(6); world.frame < frames;) {
            step();
            if (world.frame % every != 0) continue;
            std::vector<float> numbers = positions();
            numbers.insert(numbers.begin(), numbers.size() / 2);
            std::fwrite(numbers.data(), sizeof(float), numbers.size(), stdout);
        }
    } else {
        start(pattern, 1);
        while (world.frame < number(3)) step();
        std::clock_t before = std::clock();
        for (int frames = number(4); frames > 0; frames--) step();
        double seconds = double(std::clock() - before) / CLOCKS_PER_SEC;
        std::printf("%f %zu\n", seconds, positions().size() / 2);
    }
    world.bullets.clear();
}
