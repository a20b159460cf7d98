"""The examples are imported on first use, since they bring their generators with them."""

from fastapi import APIRouter

from payloadbench.results import Profile
from payloadbench.run import Run
from payloadbench.store.blobs import blob_of
from payloadbench.store.errors import NotFoundError
from payloadbench.store.runs import InputFile, NewRun, create_run
from payloadbench_api.access.rules import PUBLIC, MemberOrKey
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Config, Db
from payloadbench_api.schemas import Body, FromRow, Label, Page
from payloadbench_api.views import member_view

router = APIRouter(prefix="/examples", tags=["Examples"])


class ExampleVariant(FromRow):
    id: str
    title: str


class Example(FromRow):
    id: str
    title: str
    summary: str
    look_at: str
    variants: list[ExampleVariant]


class ExampleOptions(Body):
    project: Label | None = None
    profile: Profile | None = None
    # Left out: the first.
    variant: Label | None = None


@router.get("", dependencies=[PUBLIC])
def list_examples() -> Page[Example]:
    from payloadbench.examples import EXAMPLES

    return Page(items=[Example.model_validate(example) for example in EXAMPLES.values()])


@router.post("/{example}/runs", status_code=202)
def run_example(
    example: str,
    caller: MemberOrKey,
    db: Db,
    settings: Config,
    site: CurrentSite,
    body: ExampleOptions | None = None,
) -> Run:
    from payloadbench.examples import EXAMPLES

    if example not in EXAMPLES:
        raise NotFoundError(f"There is no example {example!r}. There are {', '.join(EXAMPLES)}.")
    chosen = body or ExampleOptions()
    title = EXAMPLES[example].title
    variants = {variant.id: variant for variant in EXAMPLES[example].variants}
    variant = variants.get(chosen.variant or next(iter(variants)))
    if variant is None:
        raise NotFoundError(f"{title} has no such variant. It has {', '.join(variants)}.")
    job = variant.job()
    files = [
        *(InputFile("payload", file.name, blob_of(file.content)) for file in job.payloads),
        *(InputFile("schema", file.name, blob_of(file.content)) for file in job.schemas),
    ]
    with db.begin() as session:
        new = NewRun(
            project_id=caller.project_to_file_in(session, chosen.project),
            files=files,
            options=job.options.model_copy(
                update={"profile": chosen.profile or job.options.profile}
            ),
            name=f"{title} ({variant.title})" if len(variants) > 1 else title,
            example=example,
        )
        run_id = create_run(session, new, settings.limits).id
    return member_view(run_id, db, site).run(samples=False)
