"""Who is speaking: profiles, enrolment, voice prints, tracking and mood."""
