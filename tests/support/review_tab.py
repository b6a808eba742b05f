"""The review's page in a browser's tab."""

from playwright.sync_api import expect

expect.set_options(timeout=120_000)


class Tab:
    def __init__(self, browser, address):
        self.page, self.faults = browser.new_page(viewport={"width": 1366, "height": 700}), []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", lambda r: r.url.startswith(address) or self.faults.append(r.url))
        self.page.goto(address)
        self.settle()

    def __getitem__(self, name):
        return self.page.locator(f"#{name}")

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def write(self, text):
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def reload(self):
        self.page.reload()
        self.settle()

    def at(self, x, y):
        """Where a point of the scan is on the screen."""
        script = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
        point = self["viewer"].evaluate(script, [x, y])
        return point["x"], point["y"]

    def drag(self, start, end):
        self.page.mouse.move(*self.at(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(*end), steps=3)
        self.page.mouse.up()
        self.settle()

    def click(self, target):
        self[target].click() if isinstance(target, str) else self.page.mouse.click(
            *self.at(*target)
        )
        self.settle()

    def listed(self):
        return self["rows"].locator("li").all_text_contents()

    def shown(self):
        return self["file"].text_content(), self["text"].input_value()

    def marked(self, name, kind):
        return self[name].locator(f"mark.{kind}").all_text_contents()
