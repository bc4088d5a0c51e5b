"""Lessons: a course. Each lesson has an idea, something to move, a question and its source."""

from pages.live.session import current_visitor, live
from pages.views.lessons import course
from pages.views.lessons.slides import offer_slides
from pages.views.start.walkthrough import show_walkthrough

visitor = current_visitor()
opened = course.current(visitor.choices)
if (wanted := visitor.choices.get("lesson", opened)).lower() != opened:
    visitor.notices.append(f"There is no lesson “{wanted[:40]}”. Here is the first.")
    course.open_lesson(visitor, opened)
reruns: set[str] = set()


def open_lesson(name: str) -> None:
    course.open_lesson(visitor, name)
    if course.START in (opened, name):  # Only the walk-through needs Streamlit to come or go.
        reruns.add("lesson")


live("course", course.menu, {"lesson": open_lesson}, reruns=reruns)
if opened == course.START:
    show_walkthrough()
live("lesson", *course.lesson_scene(visitor))
offer_slides()
