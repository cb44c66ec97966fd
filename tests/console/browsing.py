KEY, OTHER_KEY = "first-key-of-these-tests", "second-key-of-these-tests"


def press(page, key):
    """Press a key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name, role="button"):
    with page.expect_navigation() as navigation:
        page.get_by_role(role, name=name).click()
    return navigation.value


def submit_key(page, key):
    page.get_by_label("Your moderator key").fill(key)
    return click(page, "Sign in")


def sign_in(page, key=KEY):
    page.goto("/")
    submit_key(page, key)
    return page


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]
